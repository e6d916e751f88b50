package dev.ringfort.core.data;

import dev.ringfort.core.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one row, flat, as they stand in the log, in memtables, in SSTables and between nodes.
 *
 * <p>Cells are ordered by column; within a column an erasure comes first, then the cells by path. A simple column has
 * the empty path; each element of a collection has its own. No cell is hidden by an erasure beside it, and equal
 * content has equal bytes.
 *
 * <pre>
 * cell = flags:u8 column:varint [timestamp:i64] [ttl:varint deadline:varint] [path:bytes] [value:bytes]
 * </pre>
 *
 * The flags give the kind, and say whether there is a path and whether the timestamp, and the ttl and deadline, are
 * those of the cell before.
 */
public record Cells(Bytes bytes) {
    public static final Cells NONE = new Cells(Bytes.EMPTY);

    /** The column that stands for the row itself: its erasure deletes the row, and an INSERT puts an empty value in it. */
    public static final int ROW = 0;

    /**
     * Holds a row's clustering decimals as they were last written, since 1.0 and 1.00 are one place. It has [bytes] for each
     * column that is a decimal or has parts: the value, or nothing if the type held no decimal. A write with a TTL puts it in a
     * cell whose path is that cell's expiry (i64), so that it does not replace the spelling of values that outlive it. The latest
     * live cell counts.
     */
    public static final int SPELLING = 1;

    /**
     * Only in rows of views, and with one cell at most, which no erasure hides. Of two versions of a row, the one with the greater
     * path here replaces the other whole. Once this cell is dead, so is the row.
     */
    public static final int LIFE = 7;

    /** Columns between {@link #ROW} and this one are for the database's own notes, and keep no row alive. */
    public static final int FIRST_USER_COLUMN = 8;

    static final int KIND = 0b11;
    static final int SAME_TIMESTAMP = 1 << 2;
    static final int SAME_DEADLINE = 1 << 3;
    static final int HAS_PATH = 1 << 4;

    public boolean isEmpty() {
        return bytes.isEmpty();
    }

    public CellReader reader() {
        return new CellReader(bytes);
    }

    /** Whether a query at this second sees the row. */
    public boolean isLive(long now) {
        for (CellReader cell = reader(); cell.next(); ) {
            if (cell.isLive(now) ? keepsRowAlive(cell.column()) : cell.column() == LIFE) {
                return cell.isLive(now);
            }
        }
        return false;
    }

    /** The first cell of the column, if it has any. */
    public @Nullable CellReader find(int column) {
        for (CellReader cell = reader(); cell.next() && cell.column() <= column; ) {
            if (cell.column() == column) {
                return cell;
            }
        }
        return null;
    }

    /** The highest timestamp. */
    public long newest() {
        long newest = Long.MIN_VALUE;
        for (CellReader cell = reader(); cell.next(); ) {
            newest = Math.max(newest, cell.timestamp());
        }
        return newest;
    }

    public static boolean keepsRowAlive(int column) {
        return column == ROW || column >= FIRST_USER_COLUMN;
    }
}
