package dev.ringfort.core.view;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.CellKind;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.Cells;

/**
 * The paths in {@link Cells#LIFE}. This is a stored format.
 *
 * <pre>
 * path = era:i32 [timestamp:i64 [0x01 deadline:i64]] [0x00]
 * </pre>
 *
 * A row that is keyed by a cell of the base has one life for each version of that cell, and lives are ordered as those
 * versions are. The zero ends a life: it comes after that one and before the next. So when a key gets an earlier value back, its
 * row returns with all its cells, however old they are. A tombstone would go on hiding them.
 */
final class Life {
    private Life() {}

    static Bytes ofEra(int era) {
        return new Encoder(Integer.BYTES).i32(era).toBytes();
    }

    static Bytes ofCell(int era, CellReader cell) {
        Encoder out = new Encoder(24).i32(era).i64(cell.timestamp() ^ Long.MIN_VALUE);
        return (cell.kind() == CellKind.EXPIRING ? out.u8(1).i64(cell.deadline()) : out).toBytes();
    }

    static boolean isOfCell(Bytes path) {
        return path.length() > Integer.BYTES;
    }

    static Bytes endOf(Bytes path) {
        return new Encoder(path.length() + 1).raw(path).u8(0).toBytes();
    }
}
