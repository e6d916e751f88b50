package dev.ringfort.cql.condition;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Term;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a condition tests: a column, or an element or field of it.
 *
 * @param name for the markers that it is compared with
 */
record Subject(Type type, String name, Function<Execution, UnaryOperator<@Nullable Bytes>> part) {
    static Subject compile(Term subject, Column column, Expressions expressions) {
        return switch (subject) {
            case Term.Field field -> field(field.name(), column);
            case Term.Element element -> element(element.key(), column, expressions);
            default -> new Subject(column.type(), column.name(), _ -> whole -> whole);
        };
    }

    private static Subject field(String name, Column column) {
        int index = column.type() instanceof Type.UserDefined user ? user.indexOf(name) : -1;
        if (index < 0) {
            throw new CqlException.Invalid("The column %s, of type %s, has no field %s."
                    .formatted(column.name(), column.type().cql(), name));
        }
        return new Subject(
                column.type().part(index),
                column.name() + "." + name,
                _ -> whole ->
                        whole == null ? null : Parts.fields(whole, index + 1).get(index));
    }

    private static Subject element(Term key, Column column, Expressions expressions) {
        String name = "value(" + column.name() + ")";
        String inBrackets = "the key in " + column.name() + "[...]";
        return switch (column.type()) {
            case Type.ListOf list -> {
                Expression index = expressions.value(key, Scalar.INT, "idx(" + column.name() + ")");
                yield new Subject(list.element(), name, execution -> at(index.required(execution, inBrackets)));
            }
            case Type.MapOf map -> {
                Expression wanted = expressions.value(key, map.key(), "key(" + column.name() + ")");
                yield new Subject(
                        map.value(), name, execution -> under(map.key(), wanted.required(execution, inBrackets)));
            }
            default ->
                throw new CqlException.Invalid(
                        "Only a list or a map has elements that a condition can name, and %s is of type %s."
                                .formatted(column.name(), column.type().cql()));
        };
    }

    private static UnaryOperator<@Nullable Bytes> at(Bytes index) {
        long place = index.isEmpty() ? -1 : Numbers.read(index);
        if (place < 0) {
            throw new CqlException.Invalid("The index of a list cannot be negative or empty.");
        }
        return list -> {
            List<Bytes> elements = partsOf(list, 1);
            return place < elements.size() ? elements.get((int) place) : null;
        };
    }

    private static UnaryOperator<@Nullable Bytes> under(Type keyType, Bytes key) {
        return map -> {
            List<Bytes> parts = partsOf(map, 2);
            for (int i = 0; i < parts.size(); i += 2) {
                if (SortKey.compare(keyType, parts.get(i), key) == 0) {
                    return parts.get(i + 1);
                }
            }
            return null;
        };
    }

    static List<Bytes> partsOf(@Nullable Bytes collection, int partsPerElement) {
        return collection == null || collection.isEmpty() ? List.of() : Parts.elements(collection, partsPerElement);
    }
}
