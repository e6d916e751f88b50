package dev.ringfort.cql.syntax;

import java.util.List;

/** The IF of a write. */
public sealed interface Precondition {
    /** IF NOT EXISTS. */
    record Absent() implements Precondition {}

    /** IF EXISTS. */
    record Present() implements Precondition {}

    record OnColumns(List<Check> checks) implements Precondition {}

    /**
     * One condition.
     *
     * @param subject the column, or a {@link Term.Field} or {@link Term.Element} of it
     * @param value after IN, a {@link Term.Tuple} of the alternatives or one marker for them all
     */
    record Check(String column, Term subject, Test test, Term value) {}

    enum Test {
        EQUAL,
        UNEQUAL,
        LESS,
        AT_MOST,
        GREATER,
        AT_LEAST,
        IN,
        CONTAINS,
        CONTAINS_KEY
    }
}
