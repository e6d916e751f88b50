package dev.ringfort.e2e.kubernetes;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** How long the suite waits for anything. Only a failure ever takes that long, so it suits the slowest machine. */
final class Patience {
    private static final Duration LIMIT = Duration.ofMinutes(6);

    private Patience() {}

    static ConditionFactory await(String what) {
        return Awaitility.await(what)
                .atMost(LIMIT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(500))
                .dontCatchUncaughtExceptions();
    }
}
