package dev.ringfort.storage.commitlog;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/** A place between two frames of the log. */
public record LogPosition(int segment, int offset) implements Comparable<LogPosition> {
    /** Before everything. Segments count from one. */
    public static final LogPosition START = new LogPosition(0, 0);

    public boolean isAfter(LogPosition other) {
        return compareTo(other) > 0;
    }

    @Override
    public int compareTo(LogPosition other) {
        return Long.compare(packed(), other.packed());
    }

    public void encode(Encoder out) {
        out.i64(packed());
    }

    public static LogPosition decode(Decoder in) {
        return new LogPosition(in.i32(), in.i32());
    }

    long packed() {
        return (long) segment << Integer.SIZE | offset;
    }
}
