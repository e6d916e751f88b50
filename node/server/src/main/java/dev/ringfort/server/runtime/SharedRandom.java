package dev.ringfort.server.runtime;

import java.security.SecureRandom;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;

/**
 * Randomness that any thread may draw without a lock. Each thread's generator is seeded by the system, not by the time,
 * because nodes that start in the same instant draw their identities from it. It is not for secrets.
 */
final class SharedRandom implements RandomGenerator {
    private static final int SEED_BYTES = 32;
    private static final ThreadLocal<RandomGenerator> GENERATOR = ThreadLocal.withInitial(SharedRandom::seeded);

    @Override
    public long nextLong() {
        return GENERATOR.get().nextLong();
    }

    private static RandomGenerator seeded() {
        byte[] seed = new byte[SEED_BYTES];
        new SecureRandom().nextBytes(seed);
        return RandomGeneratorFactory.of("L64X128MixRandom").create(seed);
    }
}
