package dev.ringfort.storage.compaction;

import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.CellKind;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.storage.sstable.Contents;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Leaves out of merged, repaired data the tombstones and expired cells that have done their work: they died before a
 * given second, and no other source can hold anything that they hide. For one thread.
 */
public final class Purge {
    private final long before;
    private final ToLongFunction<PartitionKey> oldestElsewhere;
    private boolean purgedAny;

    /** @param oldestElsewhere no source outside the merge has a lower timestamp in the partition */
    public Purge(long before, ToLongFunction<PartitionKey> oldestElsewhere) {
        this.before = before;
        this.oldestElsewhere = oldestElsewhere;
    }

    /** For the merge of all that a replica has, where there is no other source. */
    public static Purge ofWholeTable(long before) {
        return new Purge(before, _ -> Long.MAX_VALUE);
    }

    /** The pieces that hold nothing but what could be purged, and so can be dropped without being read. */
    public static List<Piece> expired(List<Run> runs, long before, LongSupplier oldestInMemory) {
        List<Piece> dead = new ArrayList<>();
        List<Piece> others = new ArrayList<>();
        for (Run run : runs) {
            run.pieces()
                    .forEach(piece ->
                            (run.repaired() && contentsOf(piece).isAllDeadBefore(before) ? dead : others).add(piece));
        }
        dead.removeIf(piece -> others.stream()
                .anyMatch(other -> other.tokens().overlaps(piece.tokens())
                        && contentsOf(other).oldest() <= contentsOf(piece).newest()));
        if (!dead.isEmpty()) {
            long oldest = oldestInMemory.getAsLong();
            dead.removeIf(piece -> oldest <= contentsOf(piece).newest());
        }
        return dead;
    }

    public boolean purgedAny() {
        return purgedAny;
    }

    public Cursor<Partition> from(Cursor<Partition> partitions) {
        return () -> {
            Partition partition = partitions.next();
            return partition == null ? null : new Sieve(partition).sifted();
        };
    }

    private static Contents contentsOf(Piece piece) {
        return piece.file().contents();
    }

    private final class Sieve implements Cursor<Entry> {
        private final Partition partition;
        private @Nullable Long oldest;
        private Deletion open = Deletion.NONE;

        Sieve(Partition partition) {
            this.partition = partition;
        }

        Partition sifted() {
            return new Partition(partition.key(), sifted(partition.deletion()), sifted(partition.statics()), this);
        }

        @Override
        public @Nullable Entry next() {
            for (Entry entry; (entry = partition.entries().next()) != null; ) {
                switch (entry) {
                    case Row(Clustering place, Cells cells) -> {
                        return new Row(place, sifted(cells));
                    }
                    case Boundary(Clustering place, Deletion deletion) -> {
                        Deletion kept = sifted(deletion);
                        if (!kept.equals(open)) {
                            open = kept;
                            return new Boundary(place, kept);
                        }
                    }
                }
            }
            return null;
        }

        private Deletion sifted(Deletion deletion) {
            return !deletion.isNone() && goes(deletion.timestamp(), deletion.deletedAt()) ? Deletion.NONE : deletion;
        }

        private Cells sifted(Cells cells) {
            boolean anyGoes = false;
            for (CellReader cell = cells.reader(); !anyGoes && cell.next(); ) {
                anyGoes = goes(cell);
            }
            if (!anyGoes) {
                return cells;
            }
            var kept = new CellWriter(cells.bytes().length());
            boolean anyStays = false;
            for (CellReader cell = cells.reader(); cell.next(); ) {
                if (!goes(cell)) {
                    kept.copy(cell);
                    anyStays |= cell.column() != Cells.LIFE;
                } else if (cell.column() == Cells.LIFE) {
                    return Cells.NONE;
                }
            }
            return anyStays ? kept.finish() : Cells.NONE;
        }

        private boolean goes(CellReader cell) {
            return cell.kind() != CellKind.VALUE && goes(cell.timestamp(), cell.deadline());
        }

        private boolean goes(long timestamp, long deadline) {
            if (deadline >= before) {
                return false;
            }
            if (oldest == null) {
                oldest = oldestElsewhere.applyAsLong(partition.key());
            }
            purgedAny |= timestamp < oldest;
            return timestamp < oldest;
        }
    }
}
