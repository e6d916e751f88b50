package dev.ringfort.cluster.identity;

import java.util.UUID;
import java.util.random.RandomGenerator;

/** Version 4 UUIDs from the node's own source of randomness. */
final class RandomUuids {
    private RandomUuids() {}

    static UUID next(RandomGenerator random) {
        return new UUID((random.nextLong() & ~0xf000L) | 0x4000L, (random.nextLong() >>> 2) | Long.MIN_VALUE);
    }
}
