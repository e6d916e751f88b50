package dev.ringfort.e2e.trial;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Values that follow from a key and a version, so that a read can be checked without keeping what was written. Each
 * starts with its version, goes on with noise, and ends with as many zeros as should compress away.
 */
record Values(long seed, double compressibleShare) {
    static final int LEAST_BYTES = 32;

    ByteBuffer of(long key, long version, int bytes) {
        var noise = new SplittableRandom(new SplittableRandom(seed + key).nextLong() + version);
        ByteBuffer value = ByteBuffer.allocate(bytes).putLong(version);
        int noiseEnd = (int) (bytes * (1 - compressibleShare));
        while (value.position() + Long.BYTES <= noiseEnd) {
            value.putLong(noise.nextLong());
        }
        return value.clear();
    }

    /** What a value that was read claims to be, or -1 if it is too short to say. */
    static long versionOf(@Nullable ByteBuffer value) {
        return value == null || value.remaining() < Long.BYTES ? -1 : number(value);
    }

    static ByteBuffer bigint(long number) {
        return ByteBuffer.allocate(Long.BYTES).putLong(0, number);
    }

    static long number(ByteBuffer bigint) {
        return bigint.getLong(bigint.position());
    }
}
