package dev.ringfort.cql.syntax;

import dev.ringfort.core.type.Scalar;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Something that has a value. */
public sealed interface Term {
    /** As Cassandra names the column of a result that selects it. */
    default String label() {
        return label(UnaryOperator.identity());
    }

    /** The label with each term in it written as its substitute. */
    default String label(UnaryOperator<Term> substitute) {
        return new Labels(substitute).of(this);
    }

    /** A literal, whose text is without quotes. Its type comes from where it is used. */
    record Constant(Kind kind, String text) implements Term {
        public enum Kind {
            STRING,
            INTEGER,
            FLOAT,
            BOOLEAN,
            UUID,
            HEX,
            DURATION
        }
    }

    record Null() implements Term {}

    /** A bind marker. They are numbered from zero in the order of the text. */
    record Marker(int index, @Nullable String name) implements Term {}

    /** Has a value only in a selector. */
    record ColumnName(String name) implements Term {}

    /** {@code (type) term}. */
    record Hinted(TypeName type, Term term) implements Term {}

    /** Terms in parentheses: a tuple, a single term that is set apart, or the list after IN. */
    record Tuple(List<Term> elements) implements Term {}

    /** {@code [a, b]}: a list or a vector. */
    record ListLiteral(List<Term> elements) implements Term {}

    /** {@code {a, b}}. With no elements it is also the empty map. */
    record SetLiteral(List<Term> elements) implements Term {}

    /** {@code {a: b}}. In a selector, keys that are all {@link ColumnName}s may also be the fields of a user type. */
    record MapLiteral(List<Term> keys, List<Term> values) implements Term {}

    /** {@code {field: value}}, with one value for each field. */
    record UserLiteral(List<String> fields, List<Term> values) implements Term {}

    record Arithmetic(Operator operator, Term left, Term right) implements Term {
        public enum Operator {
            ADD('+'),
            SUBTRACT('-'),
            MULTIPLY('*'),
            DIVIDE('/'),
            MODULO('%');

            private final char symbol;

            Operator(char symbol) {
                this.symbol = symbol;
            }

            public char symbol() {
                return symbol;
            }
        }
    }

    record Negation(Term term) implements Term {}

    /** {@code CAST(term AS type)}. */
    record Cast(Term term, Scalar type) implements Term {}

    /** {@code of.name}. */
    record Field(Term of, String name) implements Term {}

    /** {@code of[key]}. */
    record Element(Term of, Term key) implements Term {}

    /** {@code of[from..to]}, with both ends included. */
    record Slice(Term of, @Nullable Term from, @Nullable Term to) implements Term {}

    /** A call of a built-in function. */
    record Call(String function, List<Term> arguments) implements Term {}

    /**
     * What a cell holds beside its value.
     *
     * @param of a column, or a field, element or slice of one
     */
    record CellTime(Aspect aspect, Term of) implements Term {
        public enum Aspect {
            WRITETIME,
            MAXWRITETIME,
            TTL
        }
    }

    /** {@code count(*)}. */
    record RowCount() implements Term {}

    /** A function of all the rows of a group. */
    record Aggregate(Function function, Term argument) implements Term {
        public enum Function {
            COUNT,
            MIN,
            MAX,
            SUM,
            AVG
        }
    }
}
