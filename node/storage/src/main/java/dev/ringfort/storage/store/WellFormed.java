package dev.ringfort.storage.store;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.CellKind;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Token;

/** Keeps data out of the log that could not be merged: once there, it would fail every read and every replay. */
final class WellFormed {
    private WellFormed() {}

    /** Throws a {@link MalformedException} unless the chunk keeps the rules of its format, with entries forward. */
    static void check(Chunk data) {
        Cursor<Partition> partitions = data.partitions();
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            require(!partition.key().token().equals(Token.MIN), "a key has the lowest token");
            check(partition.statics());
            check(partition.entries());
        }
    }

    private static void check(Cursor<Entry> entries) {
        Clustering last = null;
        Deletion open = Deletion.NONE;
        for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
            require(last == null || last.compareTo(entry.place()) < 0, "its rows are out of order");
            last = entry.place();
            switch (entry) {
                case Row row -> check(row.cells());
                case Boundary boundary -> open = boundary.deletion();
            }
        }
        require(open.isNone(), "a range deletion has no end");
    }

    private static void check(Cells cells) {
        int lastColumn = -1;
        Bytes lastPath = null;
        for (CellReader cell = cells.reader(); cell.next(); ) {
            Bytes path = cell.kind() == CellKind.ERASURE ? null : cell.path();
            boolean inOrder = cell.column() != lastColumn
                    ? cell.column() > lastColumn
                    : path != null && (lastPath == null || lastPath.compareTo(path) < 0);
            require(inOrder, "its cells are out of order");
            lastColumn = cell.column();
            lastPath = path;
        }
    }

    private static void require(boolean condition, String fault) {
        if (!condition) {
            throw new MalformedException("a write is malformed: " + fault);
        }
    }
}
