package dev.ringfort.cluster.transaction;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.type.Numbers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Turns changes of counters into state, which can be replicated any number of times. A counter is the sum of its cells.
 * Each is the total, an i64, of the one writer whose shard is its path.
 *
 * @param deltas one partition, in which each value of a user's column is an i64 to add. All else is written as it is
 * @param now see {@link Query}
 */
public record Increments(Update deltas, long now) implements Transaction {
    @Override
    public TableId table() {
        return deltas.table();
    }

    @Override
    public PartitionKey key() {
        return partition().key();
    }

    @Override
    public List<Query> reads() {
        List<Slice> slices = Journal.rowsOf(partition()).stream()
                .map(row -> Slice.of(row.place()))
                .toList();
        return List.of(
                new Query(table(), new Scope.Key(key()), slices, Direction.FORWARD, null, Integer.MAX_VALUE, now));
    }

    @Override
    public CompletableFuture<Decision> decide(Occasion occasion) {
        return occasion.snapshot()
                .readAll(reads().getFirst())
                .thenApply(present -> Decision.writing(new Update(table(), added(present, occasion.shard()))));
    }

    private Chunk added(Partition present, Bytes shard) {
        Map<Clustering, Cells> rows = new HashMap<>();
        long deleted = present.deletion().timestamp();
        for (Entry entry : present.entries().toList()) {
            switch (entry) {
                case Row(Clustering place, Cells cells) -> rows.put(place, cells);
                case Boundary(Clustering _, Deletion deletion) -> deleted = Math.max(deleted, deletion.timestamp());
            }
        }
        Partition wanted = partition();
        var out = new ChunkWriter(deltas.data().bytes().length())
                .partition(wanted.key(), wanted.deletion(), added(wanted.statics(), present.statics(), shard, deleted));
        for (Entry entry : wanted.entries().toList()) {
            out.add(
                    entry instanceof Row(Clustering place, Cells cells)
                            ? new Row(place, added(cells, rows.getOrDefault(place, Cells.NONE), shard, deleted))
                            : entry);
        }
        return out.finish();
    }

    /** The new totals are later than all that the row holds, or a slow clock would lose them. */
    private static Cells added(Cells changes, Cells present, Bytes shard, long deleted) {
        Map<Integer, Long> totals = new HashMap<>();
        long latest = deleted;
        for (CellReader cell = present.reader(); cell.next(); ) {
            latest = Math.max(latest, cell.timestamp());
            if (isAmount(cell) && cell.path().equals(shard)) {
                totals.put(cell.column(), Numbers.read(cell.value()));
            }
        }
        for (CellReader cell = changes.reader(); cell.next(); ) {
            if (isAmount(cell)) {
                totals.merge(cell.column(), Numbers.read(cell.value()), Long::sum);
            }
        }
        var out = new CellWriter(changes.bytes().length() + shard.length());
        for (CellReader cell = changes.reader(); cell.next(); ) {
            if (!isAmount(cell)) {
                out.copy(cell);
            } else if (totals.containsKey(cell.column())) { long total = requireNonNull(totals.remove(cell.column()));
                out.value(
                        cell.column(),
                        shard,
                        Numbers.ofLong(total),
                        Math.max(cell.timestamp(), Math.incrementExact(latest)),
                        0,
                        0);
            }
        }
        return out.finish();
    }

    private static boolean isAmount(CellReader cell) {
        return cell.kind().hasValue() && cell.column() >= Cells.FIRST_USER_COLUMN;
    }

    private Partition partition() {
        return requireNonNull(deltas.data().partitions().next());
    }
}
