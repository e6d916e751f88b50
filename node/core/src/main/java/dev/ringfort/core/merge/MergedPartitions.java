package dev.ringfort.core.merge;

import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The partitions of several sources in key order, each merged from the sources that hold it. */
final class MergedPartitions implements Cursor<Partition> {
    private record Head(Partition partition, Cursor<Partition> source) implements Comparable<Head> {
        @Override
        public int compareTo(Head other) {
            return partition.key().compareTo(other.partition.key());
        }
    }

    private final PriorityQueue<Head> heads;
    private final Direction direction;

    /** The sources of the last partition. They move on only with the next call, when its entries are done with. */
    private final List<Cursor<Partition>> lent;

    MergedPartitions(List<Cursor<Partition>> sources, Direction direction) {
        this.heads = new PriorityQueue<>(sources.size() + 1);
        this.direction = direction;
        this.lent = new ArrayList<>(sources);
    }

    @Override
    public @Nullable Partition next() {
        for (Cursor<Partition> source : lent) {
            Partition partition = source.next();
            if (partition != null) {
                heads.add(new Head(partition, source));
            }
        }
        lent.clear();
        Head first = heads.peek();
        if (first == null) {
            return null;
        }
        List<Partition> versions = new ArrayList<>(heads.size());
        while (!heads.isEmpty() && heads.element().compareTo(first) == 0) {
            Head head = heads.remove();
            versions.add(head.partition());
            lent.add(head.source());
        }
        return Merge.partition(versions, direction);
    }
}
