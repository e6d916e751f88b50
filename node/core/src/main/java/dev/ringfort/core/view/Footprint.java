package dev.ringfort.core.view;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.TableId;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows of one partition that a write may change.
 *
 * @param slices as a {@link Query} wants them
 *
 */
public record Footprint(PartitionKey key, List<Slice> slices) {
    public static Footprint of(Chunk write) {
        Partition partition = requireNonNull(write.partitions().next());
        if (!partition.deletion().isNone()) {
            return new Footprint(partition.key(), Query.EVERY_ROW);
        }
        List<Slice> slices = new ArrayList<>(1);

        Clustering open = null;
        Cursor<Entry> entries = partition.entries();
        for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
            if (entry instanceof Boundary(Clustering cut, Deletion deletion)) {
                if (open != null) {
                    append(new Slice(open, cut), slices);
                }
                open = deletion.isNone() ? null : cut;

            } else if (open == null) {
                append(Slice.of(entry.place()), slices);
            }
        }
        return new Footprint(partition.key(), slices);
    }

    public Query query(TableId table, long now) {
        return new Query(table, new Scope.Key(key), slices, Direction.FORWARD, null, Integer.MAX_VALUE, now);
    }

    /** False only if two writes to one partition share no row. */
    public boolean mayOverlap(Footprint other) {
        return !slices.isEmpty()
                && !other.slices.isEmpty()
                && startsBeforeEndOf(other)
                && other.startsBeforeEndOf(this);
    }

    private boolean startsBeforeEndOf(Footprint other) {
        return slices.getFirst().start().compareTo(other.slices.getLast().end()) < 0;
    }

    private static void append(Slice slice, List<Slice> slices) {
        boolean touches = !slices.isEmpty() && slices.getLast().end().compareTo(slice.start()) >= 0;
        slices.add(touches ? new Slice(slices.removeLast().start(), slice.end()) : slice);
    }
}
