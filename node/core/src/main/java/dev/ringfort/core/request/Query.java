package dev.ringfort.core.request;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.schema.TableId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the next {@link Page} of a table's data, deletions included. A partition's deletion and statics come with
 * every page that reads any of it.
 *
 * @param slices the rows wanted of each partition: in ascending order, no two touching; none for statics alone
 * @param after where an earlier page ended, or null to start
 * @param wantedRows the live rows after which a page may end. A page can hold fewer, and once replicas are merged also
 *     more, so the reader counts for itself and asks again until it has enough
 * @param now the second since 1970 as of which cells count as live
 */
public record Query(
        TableId table,
        Scope scope,
        List<Slice> slices,
        Direction direction,
        @Nullable Position after,
        int wantedRows,
        long now) {
    public static final List<Slice> EVERY_ROW = List.of(Slice.ALL);

    /** Everything that the table holds in the scope. */
    public static Query everything(TableId table, Scope scope, long now) {
        return new Query(table, scope, EVERY_ROW, Direction.FORWARD, null, Integer.MAX_VALUE, now);
    }

    public Query resumed(Position position, int rows) {
        return new Query(table, scope, slices, direction, position, rows, now);
    }

    public Query within(TokenRange tokens) {
        return new Query(table, new Scope.Range(tokens), slices, direction, after, wantedRows, now);
    }

    /** No partition that the query reads comes before this key. */
    public PartitionKey lowestKey() {
        PartitionKey lowest = switch (scope) {
            case Scope.Key(PartitionKey key) -> key;
            case Scope.Range(TokenRange tokens) ->
                Position.past(tokens.start(), direction).key();
        };
        return after != null && after.key().compareTo(lowest) > 0 ? after.key() : lowest;
    }

    /** Whether the partition is in scope and earlier pages have not finished it. */
    public boolean reads(PartitionKey key) {
        return scope.contains(key)
                && (after == null || after.isBefore(new Position(key, direction.finish()), direction));
    }

    /** What is left to read of a partition, in the order of reading. */
    public List<Slice> slicesOf(PartitionKey key) {
        List<Slice> ordered = direction == Direction.FORWARD ? slices : slices.reversed();
        if (after == null || !after.key().equals(key)) {
            return ordered;
        }
        Clustering cut = after.cut();
        List<Slice> left = new ArrayList<>();
        for (Slice slice : ordered) {
            if (direction.compare(cut, slice.entry(direction)) <= 0) {
                left.add(slice);
            } else if (direction.compare(cut, slice.exit(direction)) < 0) {
                left.add(direction == Direction.FORWARD ? new Slice(cut, slice.end()) : new Slice(slice.start(), cut));
            }
        }
        return left;
    }

    /** Answers from a small table that is wholly in memory. Storage seeks instead, and must give the same data. */
    public Page answerFrom(Chunk wholeTable) {
        List<Partition> selected = new ArrayList<>();
        Cursor<Partition> partitions = wholeTable.partitions();
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            if (reads(partition.key())) {
                List<Entry> forward = partition.entries().toList();
                List<Entry> run = direction == Direction.FORWARD ? forward : Entry.mirror(forward);
                selected.add(partition.withEntries(
                        Cursor.concat(slicesOf(partition.key()), slice -> slice.clip(Cursor.over(run), direction))));
            }
        }
        return Page.collect(this, Cursor.over(selected));
    }

    public void encode(Encoder out) {
        table.encode(out);
        scope.encode(out);
        out.list(slices, Slice::encode).bool(direction == Direction.REVERSE);
        out.nullable(after, Position::encode).varint(wantedRows).varint(now);
    }

    public static Query decode(Decoder in) {
        return new Query(
                TableId.decode(in),
                Scope.decode(in),
                in.list(Slice::decode),
                in.bool() ? Direction.REVERSE : Direction.FORWARD,
                in.nullable(Position::decode),
                in.count(),
                in.varint());
    }
}
