package dev.ringfort.server.login;

import dev.ringfort.core.port.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;

/** Lets each of many guessers fail a few times at once, and after that only at a steady rate. For one thread. */
final class FailureLimit<K> {
    private static final int MOST_REMEMBERED = 10_000;

    private final int burst;
    private final long intervalNanos;
    private final Clock clock;

    /** When all of each one's failures will have been forgiven, the one that failed longest ago first. */
    private final LinkedHashMap<K, Long> clearAt = new LinkedHashMap<>();

    FailureLimit(int burst, Duration interval, Clock clock) {
        this.burst = burst;
        this.intervalNanos = interval.toNanos();
        this.clock = clock;
    }

    boolean isReached(K guesser) {
        return debt(guesser) > (burst - 1) * intervalNanos;
    }

    void count(K guesser) {
        clearAt.putLast(guesser, clock.nanos() + debt(guesser) + intervalNanos);
        if (clearAt.size() > MOST_REMEMBERED) {
            clearAt.pollFirstEntry();
        }
    }

    private long debt(K guesser) {
        Long clear = clearAt.get(guesser);
        return clear == null ? 0 : Math.max(0, clear - clock.nanos());
    }
}
