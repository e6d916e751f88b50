package dev.ringfort.core.data;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/**
 * A tombstone: it hides everything in its scope that was written at or before its timestamp.
 *
 * @param deletedAt when it was made, in seconds since 1970; only decides when it may be purged
 */
public record Deletion(long timestamp, long deletedAt) {
    /** Hides nothing, since no write has this timestamp. */
    public static final Deletion NONE = new Deletion(Long.MIN_VALUE, 0);

    public boolean isNone() {
        return timestamp == Long.MIN_VALUE;
    }

    public boolean hides(long writeTimestamp) {
        return writeTimestamp <= timestamp;
    }

    public Deletion max(Deletion other) {
        boolean wins = timestamp != other.timestamp ? timestamp > other.timestamp : deletedAt >= other.deletedAt;
        return wins ? this : other;
    }

    public void encode(Encoder out) {
        out.i64(timestamp).varint(deletedAt);
    }

    public static Deletion decode(Decoder in) {
        return new Deletion(in.i64(), in.varint());
    }
}
