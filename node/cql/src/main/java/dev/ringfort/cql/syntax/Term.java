package dev.ringfort.cql.syntax;

import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.Limits;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Something that has a value. Only a selector may hold a {@link ColumnName}. */
public sealed interface Term {
    /** As Cassandra names the column of a result that selects it. */
    String label();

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

        @Override
        public String label() {
            String shown = text.length() > Limits.NAME_LENGTH ? text.substring(0, Limits.NAME_LENGTH) + "..." : text;
            return kind == Kind.STRING ? "'" + shown + "'" : shown;
        }
    }

    record Null() implements Term {
        @Override
        public String label() {
            return "NULL";
        }
    }

    /** A bind marker. They are numbered from zero in the order of the text. */
    record Marker(int index, @Nullable String name) implements Term {
        @Override
        public String label() {
            return "?";
        }
    }

    record ColumnName(String name) implements Term {
        @Override
        public String label() {
            return name;
        }
    }

    /** {@code (type) term}. */
    record Hinted(Type type, Term term) implements Term {
        @Override
        public String label() {
            return "(" + type.cql() + ")" + term.label();
        }
    }

    /** Terms in parentheses: a tuple, or the list after IN. */
    record Tuple(List<Term> elements) implements Term {
        @Override
        public String label() {
            return labelAll(elements);
        }
    }

    /** A call of a built-in function. */
    record Call(String function, List<Term> arguments) implements Term {
        @Override
        public String label() {
            return "system." + function + labelAll(arguments);
        }
    }

    /** What a cell holds beside its value. */
    record CellTime(Aspect aspect, String column) implements Term {
        public enum Aspect {
            WRITETIME,
            MAXWRITETIME,
            TTL
        }

        @Override
        public String label() {
            return aspect.name().toLowerCase(Locale.ROOT) + "(" + column + ")";
        }
    }

    /** {@code count(*)}. */
    record RowCount() implements Term {
        @Override
        public String label() {
            return "count";
        }
    }

    private static String labelAll(List<Term> terms) {
        return terms.stream().map(Term::label).collect(Collectors.joining(", ", "(", ")"));
    }
}
