package dev.ringfort.core.data;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;

/** Steps through {@link Cells}, standing for one cell at a time. For one thread. */
public final class CellReader {
    private final Decoder in;
    private CellKind kind = CellKind.VALUE;
    private int column;
    private long timestamp;
    private int ttl;
    private long deadline;
    private Bytes path = Bytes.EMPTY;
    private Bytes value = Bytes.EMPTY;

    CellReader(Bytes cells) {
        in = new Decoder(cells);
    }

    /** Moves to the next cell, if there is one. */
    public boolean next() {
        if (!in.hasMore()) {
            return false;
        }
        int flags = in.u8();
        kind = CellKind.of(flags & Cells.KIND);
        column = in.count();
        if ((flags & Cells.SAME_TIMESTAMP) == 0) {
            timestamp = in.i64();
        }
        if ((flags & Cells.SAME_DEADLINE) == 0) {
            ttl = in.count();
            deadline = in.varint();
        }
        path = (flags & Cells.HAS_PATH) == 0 ? Bytes.EMPTY : in.bytes();
        value = kind.hasValue() ? in.bytes() : Bytes.EMPTY;
        return true;
    }

    public CellKind kind() {
        return kind;
    }

    public int column() {
        return column;
    }

    public long timestamp() {
        return timestamp;
    }

    /** The seconds for which an expiring cell was written; otherwise zero. */
    public int ttl() {
        return ttl;
    }

    /** The second since 1970 at which the cell expires or was deleted; zero for a plain value. */
    public long deadline() {
        return deadline;
    }

    public Bytes path() {
        return path;
    }

    public Bytes value() {
        return value;
    }

    public boolean isLive(long now) {
        return kind == CellKind.VALUE || (kind == CellKind.EXPIRING && now < deadline);
    }
}
