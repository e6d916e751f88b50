package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.CellKind;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;

/**
 * What is known of all the data in a file without reading it. An <i>item</i> is a row, a partition's statics, or a
 * deletion of a partition or of a range. It is <i>mortal</i> if all that it holds is deleted or expires.
 *
 * @param simple whether it holds only sole rows of pathless cells in the first 64 columns, and no deletion above a cell
 * @param columns if simple, a bit for each column that occurs
 * @param oldest the lowest timestamp
 * @param newest the highest timestamp
 * @param firstDeath the first second at which any cell or deletion was deleted or expires
 * @param lastDeath the second from which all mortal items are dead
 */
public record Contents(
        boolean simple,
        long columns,
        long oldest,
        long newest,
        long items,
        long mortal,
        long firstDeath,
        long lastDeath) {
    /** Of a file that cannot be read, and so may hold anything. */
    static final Contents UNKNOWN = new Contents(false, 0, Long.MIN_VALUE, Long.MAX_VALUE, 1, 0, Long.MAX_VALUE, 0);

    /**
     * Whether every cell that the file can hold of a partition loses to one in this version of its sole row. That spares
     * the reads of a table without clustering columns, whose rows are written whole, all files but one.
     */
    public boolean isOverwrittenBy(Cells soleRow) {
        long overwritten = 0;
        for (CellReader cell = soleRow.reader(); simple && cell.next(); ) {
            if (isSimple(cell) && cell.timestamp() > newest) {
                overwritten |= 1L << cell.column();
            }
        }
        return simple && (columns & ~overwritten) == 0;
    }

    public boolean isAllDeadBefore(long second) {
        return mortal == items && lastDeath < second;
    }

    /** Takes the deaths to be spread evenly. */
    public double itemsDeadBefore(long second) {
        return second <= firstDeath
                ? 0
                : mortal * Math.clamp(((double) second - firstDeath) / ((double) lastDeath + 1 - firstDeath), 0, 1);
    }

    /** Reads the partitions through. */
    public static Contents of(Cursor<Partition> partitions) {
        var observer = new Observer();
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            observer.note(partition);
            Cursor<Entry> entries = partition.entries();
            for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
                observer.note(entry);
            }
        }
        return observer.contents();
    }

    void encode(Encoder out) {
        out.bool(simple).i64(columns).i64(oldest).i64(newest);
        out.varint(items).varint(mortal).i64(firstDeath).i64(lastDeath);
    }

    static Contents decode(Decoder in) {
        return new Contents(in.bool(), in.i64(), in.i64(), in.i64(), in.varint(), in.varint(), in.i64(), in.i64());
    }

    private static boolean isSimple(CellReader cell) {
        return cell.column() < Long.SIZE
                && cell.kind() != CellKind.ERASURE
                && cell.path().isEmpty();
    }

    /** Is shown all that goes into a file. For one thread. */
    static final class Observer {
        private boolean simple = true;
        private long columns;
        private long oldest = Long.MAX_VALUE;
        private long newest = Long.MIN_VALUE;
        private long items;
        private long mortal;
        private long firstDeath = Long.MAX_VALUE;
        private long lastDeath = Long.MIN_VALUE;

        /** All but its entries. */
        void note(Partition partition) {
            simple &= partition.statics().isEmpty();
            note(partition.deletion());
            note(partition.statics());
        }

        void note(Entry entry) {
            switch (entry) {
                case Row(Clustering place, Cells cells) -> {
                    simple = simple && place.equals(Clustering.SOLE_ROW);
                    note(cells);
                }
                case Boundary boundary -> note(boundary.deletion());
            }
        }

        Contents contents() {
            return new Contents(simple, columns, oldest, newest, items, mortal, firstDeath, lastDeath);
        }

        private void note(Deletion deletion) {
            if (!deletion.isNone()) {
                simple = false;
                noteTimestamp(deletion.timestamp());
                firstDeath = Math.min(firstDeath, deletion.deletedAt());
                noteItem(deletion.deletedAt());
            }
        }

        private void note(Cells cells) {
            if (cells.isEmpty()) {
                return;
            }
            long death = Long.MIN_VALUE;
            for (CellReader cell = cells.reader(); cell.next(); ) {
                simple = simple && isSimple(cell);
                columns |= 1L << cell.column();
                noteTimestamp(cell.timestamp());
                long deadline = cell.kind() == CellKind.VALUE ? Long.MAX_VALUE : cell.deadline();
                firstDeath = Math.min(firstDeath, deadline);
                death = Math.max(death, deadline);
            }
            noteItem(death);
        }

        private void noteTimestamp(long timestamp) {
            oldest = Math.min(oldest, timestamp);
            newest = Math.max(newest, timestamp);
        }

        private void noteItem(long death) {
            items++;
            if (death != Long.MAX_VALUE) {
                mortal++;
                lastDeath = Math.max(lastDeath, death);
            }
        }
    }
}
