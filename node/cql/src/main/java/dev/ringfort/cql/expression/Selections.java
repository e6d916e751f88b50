package dev.ringfort.cql.expression;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Takes a field, an element or a slice out of a value. */
final class Selections {
    private Selections() {}

    static Expression field(Expression whole, Term of, String name) {
        if (!(whole.type() instanceof Type.UserDefined type)) {
            throw new CqlException.Invalid("Only user types have fields, and %s is of type %s."
                    .formatted(of.label(), whole.type().cql()));
        }
        int index = type.indexOf(name);
        if (index < 0) {
            throw noField(type, name);
        }
        return new Expression(type.part(index).freeze(), (execution, row) -> {
            Bytes value = whole.evaluation().on(execution, row);
            return value == null || Values.isUnset(value)
                    ? value
                    : Parts.fields(value, index + 1).get(index);
        });
    }

    static CqlException noField(Type.UserDefined type, String name) {
        return new CqlException.Invalid("The type %s has no field %s. Its fields are %s."
                .formatted(
                        type.name(),
                        name,
                        type.fields().stream().map(Type.Field::name).collect(Collectors.joining(", "))));
    }

    /** An element or a slice. As with the whole, an empty slice of a collection that is not frozen is null. */
    static Expression byKey(Expression whole, Term selection, Expressions expressions) {
        Type type = whole.type();
        KeyRange range = KeyRange.compile(selection, type, expressions);
        int step = type instanceof Type.MapOf ? 2 : 1;
        boolean slice = selection instanceof Term.Slice;
        return new Expression(slice ? type : type.part(step - 1), (execution, row) -> {
            Predicate<Bytes> wanted = range.bind(execution);
            Bytes value = whole.evaluation().on(execution, row);
            if (value == null || Values.isUnset(value)) {
                return value;
            }
            List<Bytes> kept = matching(Parts.elements(value, step), step, wanted);
            if (kept.isEmpty() && (!slice || type.isMultiCell())) {
                return null;
            }
            return slice ? Parts.ofElements(kept, step) : kept.getLast();
        });
    }

    private static List<Bytes> matching(List<Bytes> parts, int step, Predicate<Bytes> wanted) {
        List<Bytes> kept = new ArrayList<>();
        for (int i = 0; i < parts.size(); i += step) {
            if (wanted.test(parts.get(i))) {
                kept.addAll(parts.subList(i, i + step));
            }
        }
        return kept;
    }
}
