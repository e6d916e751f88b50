package dev.ringfort.cql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One part of a WHERE clause.
 *
 * @param value after IN, a {@link Term.Tuple} of the alternatives or one marker for them all
 * @param key in the brackets of an {@link Subject#ENTRY}
 */
public record Relation(
        Subject subject, List<String> columns, @Nullable Term key, Operator operator, Term value) {
    public Relation(Subject subject, List<String> columns, Operator operator, Term value) {
        this(subject, columns, null, operator, value);
    }

    /** What is compared with the value. */
    public enum Subject {
        COLUMN,
        TUPLE,
        TOKEN,
        /** {@code column CONTAINS value}. */
        ANY_VALUE,
        /** {@code column CONTAINS KEY value}. */
        ANY_KEY,
        /** {@code column[key] = value}. */
        ENTRY
    }

    public enum Operator {
        EQUAL,
        IN,
        LESS,
        AT_MOST,
        GREATER,
        AT_LEAST;

        public boolean isLowerBound() {
            return this == GREATER || this == AT_LEAST;
        }

        public boolean isBound() {
            return this != EQUAL && this != IN;
        }

        /** Whether a value that compares so with the operand satisfies the relation. */
        public boolean holds(int comparison) {
            return switch (this) {
                case EQUAL, IN -> comparison == 0;
                case LESS -> comparison < 0;
                case AT_MOST -> comparison <= 0;
                case GREATER -> comparison > 0;
                case AT_LEAST -> comparison >= 0;
            };
        }
    }
}
