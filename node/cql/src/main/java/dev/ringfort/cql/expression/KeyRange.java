package dev.ringfort.cql.expression;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Term;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The keys of a set or map that {@code [key]} or {@code [from..to]} selects. Safe on any thread. */
record KeyRange(
        Type key, @Nullable Expression from, @Nullable Expression to, String receiver) {
    /** @param selection a {@link Term.Element} or {@link Term.Slice} of a value of the type */
    static KeyRange compile(Term selection, Type collection, Expressions expressions) {
        Term of = selection instanceof Term.Element element ? element.of() : ((Term.Slice) selection).of();
        if (!(collection instanceof Type.SetOf || collection instanceof Type.MapOf)) {
            throw new CqlException.Invalid("Only sets and maps have keys to select by, and %s is of type %s."
                    .formatted(of.label(), collection.cql()));
        }
        Type key = collection.part(0);
        String receiver = (collection instanceof Type.MapOf ? "key(" : "value(") + of.label() + ")";
        if (selection instanceof Term.Slice slice) {
            return new KeyRange(
                    key,
                    expressions.optional(slice.from(), key, receiver),
                    expressions.optional(slice.to(), key, receiver),
                    receiver);
        }
        Expression only = expressions.value(((Term.Element) selection).key(), key, receiver);
        return new KeyRange(key, only, only, receiver);
    }

    Predicate<Bytes> bind(Execution execution) {
        Bytes least = from == null ? null : from.required(execution, receiver);
        Bytes greatest = to == null ? null : to.required(execution, receiver);
        return candidate -> (least == null || SortKey.compare(key, least, candidate) <= 0)
                && (greatest == null || SortKey.compare(key, candidate, greatest) <= 0);
    }
}
