package dev.ringfort.cql.syntax;

import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.Limits;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes terms as Cassandra names the columns of a result. */
record Labels(UnaryOperator<Term> substitute) {
    String of(Term term) {
        return switch (substitute.apply(term)) {
            case Term.Constant constant -> constant(constant);
            case Term.Null _ -> "NULL";
            case Term.Marker _ -> "?";
            case Term.ColumnName(String name) -> name;
            case Term.Hinted(TypeName type, Term inner) -> "(" + type.cql() + ")" + of(inner);
            case Term.Tuple(List<Term> elements) -> "(" + all(elements) + ")";
            case Term.ListLiteral(List<Term> elements) -> "[" + all(elements) + "]";
            case Term.SetLiteral(List<Term> elements) -> "{" + all(elements) + "}";
            case Term.MapLiteral(List<Term> keys, List<Term> values) -> pairs(i -> of(keys.get(i)), values);
            case Term.UserLiteral(List<String> fields, List<Term> values) -> pairs(fields::get, values);
            case Term.Arithmetic(var operator, Term left, Term right) ->
                of(left) + " " + operator.symbol() + " " + of(right);
            case Term.Negation(Term inner) -> "-" + of(inner);
            case Term.Cast(Term inner, Scalar type) -> "cast(" + of(inner) + " as " + type.cql() + ")";
            case Term.Field(Term whole, String name) -> of(whole) + "." + name;
            case Term.Element(Term whole, Term key) -> of(whole) + "[" + of(key) + "]";
            case Term.Slice slice -> of(slice.of()) + "[" + end(slice.from()) + ".." + end(slice.to()) + "]";
            case Term.Call(String function, List<Term> arguments) -> "system." + function + "(" + all(arguments) + ")";
            case Term.CellTime(var aspect, Term cell) -> word(aspect) + "(" + of(cell) + ")";
            case Term.RowCount _ -> "count";
            case Term.Aggregate(var function, Term argument) -> "system." + word(function) + "(" + of(argument) + ")";
        };
    }

    private static String constant(Term.Constant constant) {
        String text = constant.text();
        String shown = text.length() > Limits.NAME_LENGTH ? text.substring(0, Limits.NAME_LENGTH) + "..." : text;
        return constant.kind() == Term.Constant.Kind.STRING ? "'" + shown + "'" : shown;
    }

    private String end(@Nullable Term end) {
        return end == null ? "" : of(end);
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private String all(List<Term> terms) {
        return joined(terms.size(), i -> of(terms.get(i)));
    }

    private String pairs(IntFunction<String> key, List<Term> values) {
        return "{" + joined(values.size(), i -> key.apply(i) + ": " + of(values.get(i))) + "}";
    }

    /** Stops early, so that a label fits a message. */
    private static String joined(int count, IntFunction<String> item) {
        var text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            if (text.length() > Limits.NAME_LENGTH) {
                return text + ", ...";
            }
            text.append(i == 0 ? "" : ", ").append(item.apply(i));
        }
        return text.toString();
    }
}
