package dev.ringfort.core.data;

import dev.ringfort.core.bytes.Bytes;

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
            if (cell.isLive(now) && keepsRowAlive(cell.column())) {
                return true;
            }
        }
        return false;
    }

    static boolean keepsRowAlive(int column) {
        return column == ROW || column >= FIRST_USER_COLUMN;
    }
}
