package dev.ringfort.cql.condition;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.transaction.Journal;
import dev.ringfort.cluster.transaction.Snapshot;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.Column;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.layout.Layout;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that one request expects of one partition. For one thread. */
public final class Conditions {
    /** Of one row, or of the static columns. */
    private static final class Expected {
        final List<Predicate<CurrentRow>> tests = new ArrayList<>();

        @Nullable
        Boolean exists;

        boolean isMetBy(CurrentRow row, boolean live) {
            return exists != null ? exists == live : tests.stream().allMatch(test -> test.test(row));
        }
    }

    private final Layout layout;
    private final long now;
    private final SortedMap<Clustering, Expected> rows = new TreeMap<>();
    private final Expected statics = new Expected();
    private final Set<Column> tested = new LinkedHashSet<>();
    private final Set<Column.Kind> written = EnumSet.noneOf(Column.Kind.class);
    private boolean asksForExistence;

    public Conditions(Layout layout, long now) {
        this.layout = layout;
        this.now = now;
    }

    void expect(@Nullable Clustering row, boolean exists) {
        Expected expected = of(row);
        if (!expected.tests.isEmpty() || Objects.equals(expected.exists, !exists)) {
            throw mixed();
        }
        expected.exists = exists;
        asksForExistence = true;
    }

    void expect(@Nullable Clustering row, Column column, Predicate<@Nullable Bytes> test) {
        Expected expected = of(row);
        if (expected.exists != null) {
            throw mixed();
        }
        int slot = layout.slot(column);
        expected.tests.add(current -> test.test(current.value(slot)));
        tested.add(column);
    }

    /** Says which kinds of column the request writes. */
    public void noteWritten(Set<Column.Kind> kinds) {
        written.addAll(kinds);
    }

    public Query query(PartitionKey key) {
        List<Slice> slices = new ArrayList<>(rows.size());
        rows.forEach((place, _) -> slices.add(Slice.of(place)));
        return query(key, slices, Integer.MAX_VALUE);
    }

    public CompletableFuture<Verdict> judge(PartitionKey key, Snapshot snapshot, boolean inBatch) {
        return snapshot.readAll(query(key)).thenCompose(partition -> {
            List<Row> found = Journal.rowsOf(partition);
            if (areMetBy(partition, found)) {
                return completedFuture(Verdict.APPLIED);
            }
            return (rows.isEmpty() ? firstRow(query(key, Query.EVERY_ROW, 1), snapshot) : completedFuture(found))
                    .thenApply(shown -> refusal(partition, shown, inBatch));
        });
    }

    /** The rows found are among those expected, in their order. */
    private boolean areMetBy(Partition partition, List<Row> found) {
        var current = new CurrentRow(layout, now);
        current.enter(partition);
        if (!statics.isMetBy(current, statics.exists != null && hasStatics(current))) {
            return false;
        }
        int next = 0;
        for (Map.Entry<Clustering, Expected> each : rows.entrySet()) {
            boolean isFound = next < found.size() && found.get(next).place().equals(each.getKey());
            Row row = isFound ? found.get(next++) : new Row(each.getKey(), Cells.NONE);
            if (!each.getValue().isMetBy(current, current.moveTo(row))) {
                return false;
            }
        }
        return true;
    }

    /** By that a client tells a partition that does not exist from one whose static columns are null. */
    private CompletableFuture<List<Row>> firstRow(Query query, Snapshot snapshot) {
        return snapshot.read(query).thenCompose(page -> {
            Partition partition = page.data().partitions().next();
            var current = new CurrentRow(layout, now);
            List<Row> first = partition == null
                    ? List.of()
                    : Journal.rowsOf(partition).stream()
                            .filter(current::moveTo)
                            .limit(1)
                            .toList();
            Position next = page.nextInPartition();
            return first.isEmpty() && next != null
                    ? firstRow(query.resumed(next, 1), snapshot)
                    : completedFuture(first);
        });
    }

    private Verdict refusal(Partition partition, List<Row> found, boolean inBatch) {
        List<Column> columns = asksForExistence
                ? layout.table().columns()
                : Stream.concat(
                                layout.table().columns().stream().filter(column -> inBatch && column.isPrimaryKey()),
                                tested.stream())
                        .toList();
        var current = new CurrentRow(layout, now);
        current.enter(partition);
        List<List<@Nullable Bytes>> values = new ArrayList<>();
        for (Row row : found) {
            if (current.moveTo(row)) {
                values.add(valuesOf(columns, current));
            }
        }
        if (values.isEmpty() && current.moveToStatics() && hasStatics(current)) {
            values.add(valuesOf(columns, current));
        }
        return Verdict.refused(columns, values);
    }

    private List<@Nullable Bytes> valuesOf(List<Column> columns, CurrentRow current) {
        return columns.stream()
                .<@Nullable Bytes>map(column -> isRead(column) ? current.value(layout.slot(column)) : null)
                .toList();
    }

    private boolean hasStatics(CurrentRow current) {
        return layout.table().columns(Column.Kind.STATIC).stream()
                .anyMatch(column -> isRead(column) && current.value(layout.slot(column)) != null);
    }

    /** As in Cassandra, a request sees the columns that it tests, and all of each kind that it writes. */
    private boolean isRead(Column column) {
        return column.isPrimaryKey() || written.contains(column.kind()) || tested.contains(column);
    }

    private Expected of(@Nullable Clustering row) {
        return row == null ? statics : rows.computeIfAbsent(row, _ -> new Expected());
    }

    private Query query(PartitionKey key, List<Slice> slices, int wantedRows) {
        return new Query(layout.table().id(), new Scope.Key(key), slices, Direction.FORWARD, null, wantedRows, now);
    }

    private static CqlException mixed() {
        return new CqlException.Invalid(
                "One row can have only one kind of condition: IF EXISTS, IF NOT EXISTS, or those on its columns.");
    }
}
