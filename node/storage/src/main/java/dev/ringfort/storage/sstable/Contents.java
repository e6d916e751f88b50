package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.CellKind;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;
import org.jspecify.annotations.Nullable;

/**
 * What is known of all the data in a file, enough to tell when a newer version of a row leaves nothing of it to read.
 * That spares the reads of a table without clustering columns, whose rows are written whole, all files but one.
 *
 * @param simple whether it holds only sole rows of pathless cells in the first 64 columns, and no deletion above a cell
 * @param columns if simple, a bit for each column that occurs
 * @param newest if simple, the highest timestamp
 */
record Contents(boolean simple, long columns, long newest) {
    /** Whether every cell that the file can hold of a partition loses to one in this version of its sole row. */
    boolean isOverwrittenBy(Cells soleRow) {
        long overwritten = 0;
        for (CellReader cell = soleRow.reader(); simple && cell.next(); ) {
            if (isSimple(cell) && cell.timestamp() > newest) {
                overwritten |= 1L << cell.column();
            }
        }
        return simple && (columns & ~overwritten) == 0;
    }

    void encode(Encoder out) {
        out.bool(simple).i64(columns).i64(newest);
    }

    static Contents decode(Decoder in) {
        return new Contents(in.bool(), in.i64(), in.i64());
    }

    private static boolean isSimple(CellReader cell) {
        return cell.column() < Long.SIZE
                && cell.kind() != CellKind.ERASURE
                && cell.path().isEmpty();
    }

    /** Watches the partitions that go into a file. For one thread. */
    static final class Observer {
        private boolean simple = true;
        private long columns;
        private long newest = Long.MIN_VALUE;

        /** The same partition, whose entries are noted as they are read. */
        Partition watch(Partition partition) {
            simple &= partition.deletion().isNone() && partition.statics().isEmpty();
            return !simple
                    ? partition
                    : partition.withEntries(() -> note(partition.entries().next()));
        }

        Contents contents() {
            return new Contents(simple, columns, newest);
        }

        private @Nullable Entry note(@Nullable Entry entry) {
            if (entry instanceof Row(Clustering place, Cells cells) && place.equals(Clustering.SOLE_ROW)) {
                for (CellReader cell = cells.reader(); simple && cell.next(); ) {
                    simple = isSimple(cell);
                    columns |= 1L << cell.column();
                    newest = Math.max(newest, cell.timestamp());
                }
            } else if (entry != null) {
                simple = false;
            }
            return entry;
        }
    }
}
