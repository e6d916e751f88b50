package dev.ringfort.server.runtime;

import java.security.SecureRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.random.RandomGenerator;

/** Randomness that any thread may draw without a lock. It is not for secrets. */
final class SharedRandom implements RandomGenerator {
    /** The threads' generators are seeded by the time, yet nodes that start together must draw different identities. */
    private final long salt = new SecureRandom().nextLong();

    @Override
    public long nextLong() {
        return ThreadLocalRandom.current().nextLong() ^ salt;
    }
}
