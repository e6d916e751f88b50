package dev.ringfort.cql.plan;

import dev.ringfort.core.port.Clock;
import java.util.concurrent.atomic.AtomicLong;

/** A node's write timestamps, in microseconds. They strictly increase, also if its clock goes back. Safe on any thread. */
public final class Timestamps {
    private final Clock clock;
    private final AtomicLong last = new AtomicLong(Long.MIN_VALUE);

    public Timestamps(Clock clock) {
        this.clock = clock;
    }

    public long next() {
        return last.accumulateAndGet(clock.micros(), (previous, now) -> Math.max(previous + 1, now));
    }
}
