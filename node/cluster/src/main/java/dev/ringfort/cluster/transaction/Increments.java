package dev.ringfort.cluster.transaction;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.CellKind;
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
 * <p>No clock may cost a change its effect. So a total takes the earlier of the client's and the node's timestamps, a delete
 * takes the later, and each is then moved past what has been read.
 *
 * @param deltas one partition, in which each value of a user's column is an i64 to add. Deletes and notes are written too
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
        // A partition that is deleted may be too wide to read, but its only row is not.
        List<Slice> slices = partition().deletion().isNone()
                ? Journal.rowsOf(partition()).stream()
                        .map(row -> Slice.of(row.place()))
                        .toList()
                : List.of(Slice.of(Clustering.SOLE_ROW));
        return List.of(
                new Query(table(), new Scope.Key(key()), slices, Direction.FORWARD, null, Integer.MAX_VALUE, now));
    }

    @Override
    public CompletableFuture<Decision> decide(Occasion occasion) {
        return occasion.snapshot()
                .readAll(reads().getFirst())
                .thenApply(present -> Decision.writing(new Update(table(), applied(present, occasion))));
    }

    private Chunk applied(Partition present, Occasion occasion) {
        Map<Clustering, Cells> rows = new HashMap<>();
        long latest = Math.max(present.deletion().timestamp(), present.statics().newest());
        for (Entry entry : present.entries().toList()) {
            switch (entry) {
                case Row(Clustering place, Cells cells) -> {
                    rows.put(place, cells);
                    latest = Math.max(latest, cells.newest());
                }
                case Boundary(Clustering _, Deletion deletion) -> latest = Math.max(latest, deletion.timestamp());
            }
        }
        var stamps = new Stamps(occasion, latest);
        Partition wanted = partition();
        var out = new ChunkWriter(deltas.data().bytes().length())
                .partition(wanted.key(), stamps.of(wanted.deletion()), stamps.of(wanted.statics(), present.statics()));
        for (Entry entry : wanted.entries().toList()) {
            out.add(
                    switch (entry) {
                        case Row(Clustering place, Cells cells) ->
                            new Row(place, stamps.of(cells, rows.getOrDefault(place, Cells.NONE)));
                        case Boundary(Clustering place, Deletion deletion) -> new Boundary(place, stamps.of(deletion));
                    });
        }
        return out.finish();
    }

    /** Writes past the latest timestamp that was read. */
    private record Stamps(Occasion occasion, long latest) {
        Deletion of(Deletion deletion) {
            return deletion.isNone() ? deletion : new Deletion(ofDelete(deletion.timestamp()), deletion.deletedAt());
        }

        Cells of(Cells changes, Cells present) {
            Map<Integer, Long> totals = new HashMap<>();
            for (CellReader cell = present.reader(); cell.next(); ) {
                if (isAmount(cell) && cell.path().equals(occasion.shard())) {
                    totals.put(cell.column(), Numbers.read(cell.value()));
                }
            }
            for (CellReader cell = changes.reader(); cell.next(); ) {
                if (isAmount(cell)) {
                    totals.merge(cell.column(), Numbers.read(cell.value()), Long::sum);
                }
            }
            var out = new CellWriter(changes.bytes().length() + occasion.shard().length());
            for (CellReader cell = changes.reader(); cell.next(); ) {
                long timestamp =
                        Math.max(Math.min(cell.timestamp(), occasion.timestamp()), Math.incrementExact(latest));
                if (cell.kind() == CellKind.ERASURE) {
                    out.erasure(cell.column(), ofDelete(cell.timestamp()), cell.deadline());
                } else if (!isAmount(cell)) {
                    out.value(cell.column(), cell.path(), cell.value(), timestamp, 0, 0);
                } else if (totals.containsKey(cell.column())) {
                    out.value(
                            cell.column(),
                            occasion.shard(),
                            Numbers.ofLong(requireNonNull(totals.remove(cell.column()))),
                            timestamp,
                            0,
                            0);
                }
            }
            return out.finish();
        }

        private long ofDelete(long given) {
            return Math.max(Math.max(given, occasion.timestamp()), latest);
        }
    }

    private static boolean isAmount(CellReader cell) {
        return cell.kind().hasValue() && cell.column() >= Cells.FIRST_USER_COLUMN;
    }

    private Partition partition() {
        return requireNonNull(deltas.data().partitions().next());
    }
}
