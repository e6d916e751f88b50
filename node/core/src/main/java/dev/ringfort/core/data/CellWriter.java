package dev.ringfort.core.data;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import org.jspecify.annotations.Nullable;

/** Builds {@link Cells}. The caller gives them in order, and none that an erasure among them hides. For one thread. */
public final class CellWriter {
    private final Encoder out;
    private int lastColumn = -1;
    private @Nullable Bytes lastPath;
    private long lastTimestamp;
    private int lastTtl;
    private long lastDeadline;

    public CellWriter(int expectedBytes) {
        out = new Encoder(expectedBytes);
    }

    /** A value that lives for {@code ttl} seconds from {@code now}, or for ever if that is zero. */
    @CanIgnoreReturnValue
    public CellWriter value(int column, Bytes path, Bytes value, long timestamp, int ttl, long now) {
        return ttl == 0
                ? add(CellKind.VALUE, column, path, value, timestamp, 0, 0)
                : add(CellKind.EXPIRING, column, path, value, timestamp, ttl, now + ttl);
    }

    @CanIgnoreReturnValue
    public CellWriter tombstone(int column, Bytes path, long timestamp, long now) {
        return add(CellKind.TOMBSTONE, column, path, Bytes.EMPTY, timestamp, 0, now);
    }

    @CanIgnoreReturnValue
    public CellWriter erasure(int column, long timestamp, long now) {
        return add(CellKind.ERASURE, column, Bytes.EMPTY, Bytes.EMPTY, timestamp, 0, now);
    }

    @CanIgnoreReturnValue
    public CellWriter copy(CellReader cell) {
        return add(
                cell.kind(), cell.column(), cell.path(), cell.value(), cell.timestamp(), cell.ttl(), cell.deadline());
    }

    /** A cell that is written, expires or is deleted when the given one is, but has no value. */
    @CanIgnoreReturnValue
    public CellWriter copyEmpty(CellReader cell, int column, Bytes path) {
        return add(cell.kind(), column, path, Bytes.EMPTY, cell.timestamp(), cell.ttl(), cell.deadline());
    }

    public Cells finish() {
        return new Cells(out.toBytes());
    }

    private CellWriter add(CellKind kind, int column, Bytes path, Bytes value, long timestamp, int ttl, long deadline) {
        advanceTo(column, kind == CellKind.ERASURE ? null : path);
        boolean sameTimestamp = timestamp == lastTimestamp;
        boolean sameDeadline = ttl == lastTtl && deadline == lastDeadline;
        out.u8(kind.code
                | (sameTimestamp ? Cells.SAME_TIMESTAMP : 0)
                | (sameDeadline ? Cells.SAME_DEADLINE : 0)
                | (path.isEmpty() ? 0 : Cells.HAS_PATH));
        out.varint(column);
        if (!sameTimestamp) {
            out.i64(timestamp);
        }
        if (!sameDeadline) {
            out.varint(ttl).varint(deadline);
        }
        if (!path.isEmpty()) {
            out.bytes(path);
        }
        if (kind.hasValue()) {
            out.bytes(value);
        }
        lastTimestamp = timestamp;
        lastTtl = ttl;
        lastDeadline = deadline;
        return this;
    }

    /** A cell out of order would be stored for good and merge wrongly, so it is refused. An erasure has no path. */
    private void advanceTo(int column, @Nullable Bytes path) {
        boolean inOrder = column != lastColumn
                ? column > lastColumn
                : path != null && (lastPath == null || path.compareTo(lastPath) > 0);
        if (!inOrder) {
            throw new IllegalArgumentException("a cell of column " + column + " is out of order");
        }
        lastColumn = column;
        lastPath = path;
    }
}
