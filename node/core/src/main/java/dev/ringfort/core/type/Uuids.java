package dev.ringfort.core.type;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import java.util.UUID;

/** The values of {@code uuid} and {@code timeuuid}. A tick is 100 ns, counted from the start of the Gregorian calendar. */
public final class Uuids {
    public static final int TICKS_PER_MILLI = 10_000;
    public static final long TICKS_BEFORE_1970 = 122_192_928_000_000_000L;

    private Uuids() {}

    public static Bytes of(UUID uuid) {
        return of(uuid.getMostSignificantBits(), uuid.getLeastSignificantBits());
    }

    public static Bytes of(long high, long low) {
        return new Encoder(2 * Long.BYTES).i64(high).i64(low).toBytes();
    }

    /** The high half of the version 1 UUID for a moment. */
    public static long highHalfAt(long ticks) {
        return ticks << 32 | (ticks >>> 16 & 0xffff_0000L) | 0x1000 | (ticks >>> 48 & 0x0fff);
    }

    public static long ticks(long highHalf) {
        return (highHalf & 0x0fff) << 48 | (highHalf & 0xffff_0000L) << 16 | highHalf >>> 32;
    }

    static int version(long highHalf) {
        return (int) (highHalf >>> 12 & 0xf);
    }
}
