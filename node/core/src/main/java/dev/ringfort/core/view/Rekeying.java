package dev.ringfort.core.view;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Clause;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Keys;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a row of a base its key in a view, and back. Immutable. */
final class Rekeying {
    /** Where a row is in the view, and its {@link Cells#SPELLING} there. */
    record Target(Address address, @Nullable Bytes spelling) {}

    /** Only a view can have an empty key, which has no token by the usual rule. Cassandra lists it first, too. */
    private static final PartitionKey EMPTY_KEY = new PartitionKey(new Token(Long.MIN_VALUE + 1), Bytes.EMPTY);

    private record Filter(Clause clause, List<Type> types, List<Integer> slots) {}

    private final Keys base;
    private final Keys view;

    /** For each column of the view's key, its slot in the base's. One that is no part of that has the slot after the last. */
    private final List<Integer> sources;

    /** For each column of the base's key, its slot in the view's. */
    private final List<Integer> targets;

    private final List<Filter> filters;

    Rekeying(Table baseTable, Table viewTable, List<Clause> where) {
        base = new Keys(baseTable);
        view = new Keys(viewTable);
        List<Integer> baseIds = keyIds(baseTable);
        List<Integer> viewIds = keyIds(viewTable);
        sources = slots(viewIds, baseIds);
        targets = slots(baseIds, viewIds);
        filters = where.stream()
                .filter(clause -> clause.test() != Clause.Test.NOT_NULL)
                .map(clause -> new Filter(
                        clause,
                        clause.columns().stream()
                                .map(id -> baseTable.column(id).type())
                                .toList(),
                        slots(clause.columns(), baseIds)))
                .toList();
    }

    /** The values of the row's key in the view; null if the WHERE clause leaves it out. {@code extra} is that of the column that was no key. */
    @Nullable
    List<Bytes> keyOf(LoneRow row, Bytes extra) {
        Bytes[] values = valuesOf(row, base, targets.size() + 1);
        values[targets.size()] = extra;
        for (Filter filter : filters) {
            if (!filter.clause().admits(filter.types(), pick(values, filter.slots()))) {
                return null;
            }
        }
        return pick(values, sources);
    }

    /** Null if the key is too long. */
    @Nullable
    Target target(List<Bytes> key) {
        Bytes routing = Keys.routingKey(key.subList(0, view.partition().size()));
        List<Bytes> clustering = key.subList(view.partition().size(), key.size());
        return routing.length() > Keys.LONGEST || Keys.sizeOf(clustering) > Keys.LONGEST
                ? null
                : new Target(
                        new Address(
                                routing.isEmpty() ? EMPTY_KEY : PartitionKey.of(routing),
                                view.place(clustering, Clustering.ROW)),
                        view.spelling(clustering));
    }

    Address sourceOf(LoneRow viewRow) {
        List<Bytes> key = pick(valuesOf(viewRow, view, sources.size()), targets);
        int split = base.partition().size();
        return new Address(
                PartitionKey.of(Keys.routingKey(key.subList(0, split))),
                base.place(key.subList(split, key.size()), Clustering.ROW));
    }

    private static Bytes[] valuesOf(LoneRow row, Keys keys, int slots) {
        Bytes spelling = null;
        long spelledAt = Long.MIN_VALUE;
        for (CellReader cell = row.cells().reader(); cell.next() && cell.column() <= Cells.SPELLING; ) {
            if (cell.column() == Cells.SPELLING && cell.kind().hasValue() && cell.timestamp() >= spelledAt) {
                spelling = cell.value();
                spelledAt = cell.timestamp();
            }
        }
        var values = new Bytes[slots];
        keys.split(row.address().key(), values);
        keys.split(row.address().place(), spelling, values);
        return values;
    }

    private static List<Bytes> pick(Bytes[] values, List<Integer> slots) {
        List<Bytes> picked = new ArrayList<>(slots.size());
        for (int slot : slots) {
            picked.add(values[slot]);
        }
        return picked;
    }

    private static List<Integer> keyIds(Table table) {
        return table.columns().stream()
                .filter(Column::isPrimaryKey)
                .map(Column::id)
                .toList();
    }

    private static List<Integer> slots(List<Integer> ids, List<Integer> among) {
        return ids.stream()
                .map(id -> among.contains(id) ? among.indexOf(id) : among.size())
                .toList();
    }
}
