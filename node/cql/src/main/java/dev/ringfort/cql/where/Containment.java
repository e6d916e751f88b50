package dev.ringfort.cql.where;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.index.Criterion;
import dev.ringfort.core.index.Folding;
import dev.ringfort.core.index.Terms;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Index;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Relation;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A relation on what a collection holds: CONTAINS, CONTAINS KEY, or {@code map[key] = value}.
 *
 * @param key what a map's key must be, or null for any
 * @param value what the element, or the value at that key, must be, or null for any
 */
record Containment(
        Column first, @Nullable Expression key, @Nullable Expression value) implements Restriction {
    static Containment compile(Relation relation, Expressions expressions) {
        Column column = expressions.layout().column(relation.columns().getFirst());
        check(relation.subject(), column);
        boolean onKey = relation.subject() == Relation.Subject.ANY_KEY;
        return new Containment(
                column,
                expressions.optional(
                        onKey ? relation.value() : relation.key(), column.type().part(0), keyName(column)),
                expressions.optional(
                        onKey ? null : relation.value(), column.type().part(1), valueName(column)));
    }

    private static void check(Relation.Subject subject, Column column) {
        Type type = column.type();
        boolean isMap = type instanceof Type.MapOf;
        if (subject == Relation.Subject.ANY_VALUE
                && !(isMap || type instanceof Type.ListOf || type instanceof Type.SetOf)) {
            throw new CqlException.Invalid(
                    "CONTAINS needs a list, set or map, and %s is of type %s.".formatted(column.name(), type.cql()));
        }
        if (subject != Relation.Subject.ANY_VALUE && !isMap) {
            throw new CqlException.Invalid(
                    "Only a map can be restricted by key, and %s is of type %s. For a list or set, use CONTAINS."
                            .formatted(column.name(), type.cql()));
        }
        if (subject == Relation.Subject.ENTRY && !type.isMultiCell()) {
            throw new CqlException.Invalid(
                    "The map %s is frozen, so its entries cannot be restricted. Compare it whole, or use CONTAINS or CONTAINS KEY."
                            .formatted(column.name()));
        }
    }

    private static String keyName(Column column) {
        return "key(" + column.name() + ")";
    }

    private static String valueName(Column column) {
        return "value(" + column.name() + ")";
    }

    @Override
    public Predicate<CurrentRow> bind(Layout layout, Execution execution, Folding folding) {
        int slot = layout.slot(first);
        Bytes wantedKey = key == null ? null : folding.apply(wantedKey(execution));
        Bytes wantedValue = value == null ? null : folding.apply(wantedValue(execution));
        return row -> holds(row.value(slot), wantedKey, wantedValue, folding);
    }

    @Override
    public boolean fits(Index index) {
        return index.aspect()
                == (key == null ? Index.Aspect.VALUES : value == null ? Index.Aspect.KEYS : Index.Aspect.ENTRIES);
    }

    @Override
    public Criterion criterion(Terms terms, Execution execution) {
        return Criterion.equalTo(
                terms.id(),
                key != null && value != null
                        ? terms.ofEntry(wantedKey(execution), wantedValue(execution))
                        : terms.of(key != null ? wantedKey(execution) : wantedValue(execution)));
    }

    Bytes wantedKey(Execution execution) {
        return requireNonNull(key).required(execution, keyName(first));
    }

    Bytes wantedValue(Execution execution) {
        return requireNonNull(value).required(execution, valueName(first));
    }

    private boolean holds(
            @Nullable Bytes collection, @Nullable Bytes wantedKey, @Nullable Bytes wantedValue, Folding folding) {
        if (collection == null || collection.isEmpty()) {
            return false;
        }
        int width = first.type() instanceof Type.MapOf ? 2 : 1;
        List<Bytes> parts = Parts.elements(collection, width);
        for (int i = 0; i < parts.size(); i += width) {
            if (matches(parts, i, wantedKey, folding) && matches(parts, i + width - 1, wantedValue, folding)) {
                return true;
            }
        }
        return false;
    }

    private boolean matches(List<Bytes> parts, int index, @Nullable Bytes wanted, Folding folding) {
        return wanted == null
                || SortKey.compare(first.type().part(index), folding.apply(parts.get(index)), wanted) == 0;
    }
}
