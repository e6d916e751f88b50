package dev.ringfort.cluster.coordination;

import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The merge of pages from replicas that differ, and what each of them lacks of it. The merge ends where the shortest
 * page does, since beyond that one replica has not been heard.
 */
public final class Reconciliation {
    /** A partition whose entries are in memory and in forward order. */
    private record Held(Deletion deletion, Cells statics, List<Entry> entries) {
        static final Held NOTHING = new Held(Deletion.NONE, Cells.NONE, List.of());

        List<Entry> boundaries() {
            return entries.stream().filter(Boundary.class::isInstance).toList();
        }
    }

    private final Direction direction;
    private final @Nullable Position end;
    private final Chunk merged;

    public Reconciliation(List<Page> pages, Direction direction) {
        this.direction = direction;
        this.end = earliestEnd(pages, direction);
        this.merged =
                Chunk.of(Merge.partitions(pages.stream().map(this::upToEnd).toList(), direction));
    }

    public Page page() {
        return new Page(merged, end);
    }

    /** What to write to the replica that gave this page, so that it holds all of the merge. */
    public Chunk missingFrom(Page page) {
        SortedMap<PartitionKey, Held> has = hold(upToEnd(page));
        var missing = new ChunkWriter(256);
        hold(merged.partitions()).forEach((key, wanted) -> {
            Held held = has.getOrDefault(key, Held.NOTHING);
            missing.partition(
                    key,
                    wanted.deletion().equals(held.deletion()) ? Deletion.NONE : wanted.deletion(),
                    wanted.statics().equals(held.statics()) ? Cells.NONE : wanted.statics());
            // Boundaries mean something only together, so they are sent all or none.
            boolean sameRanges = wanted.boundaries().equals(held.boundaries());
            Set<Entry> heldEntries = new HashSet<>(held.entries());
            wanted.entries().stream()
                    .filter(entry -> entry instanceof Boundary ? !sameRanges : !heldEntries.contains(entry))
                    .forEach(missing::add);
        });
        return missing.finish();
    }

    /** A page's data in the form in which it can be written. */
    static Chunk inForwardOrder(Page page, Direction direction) {
        return direction == Direction.FORWARD
                ? page.data()
                : new Reconciliation(List.of(page), direction).missingFrom(Page.EMPTY);
    }

    private static @Nullable Position earliestEnd(List<Page> pages, Direction direction) {
        Position earliest = null;
        for (Page page : pages) {
            if (page.end() != null && (earliest == null || page.end().isBefore(earliest, direction))) {
                earliest = page.end();
            }
        }
        return earliest;
    }

    private Cursor<Partition> upToEnd(Page page) {
        Cursor<Partition> partitions = page.data().partitions();
        Position last = end;
        if (last == null) {
            return partitions;
        }
        return () -> {
            Partition partition = partitions.next();
            if (partition == null || partition.key().compareTo(last.key()) > 0) {
                return null;
            }
            return partition.key().equals(last.key()) ? partition.withEntries(upTo(last.cut(), partition)) : partition;
        };
    }

    private Cursor<Entry> upTo(Clustering cut, Partition partition) {
        if (cut.equals(Slice.ALL.entry(direction))) {
            return Cursor.empty();
        }
        Slice read = direction == Direction.FORWARD ? new Slice(Clustering.START, cut) : new Slice(cut, Clustering.END);
        return read.clip(partition.entries(), direction);
    }

    private SortedMap<PartitionKey, Held> hold(Cursor<Partition> partitions) {
        SortedMap<PartitionKey, Held> held = new TreeMap<>();
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            List<Entry> entries = partition.entries().toList();
            List<Entry> forward = direction == Direction.FORWARD ? entries : Entry.mirror(entries);
            held.put(partition.key(), new Held(partition.deletion(), partition.statics(), forward));
        }
        return held;
    }
}
