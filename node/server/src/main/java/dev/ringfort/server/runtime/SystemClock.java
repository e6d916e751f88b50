package dev.ringfort.server.runtime;

import dev.ringfort.core.port.Clock;
import java.time.Instant;

final class SystemClock implements Clock {
    @Override
    public long micros() {
        Instant now = Instant.now();
        return now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000;
    }

    /** The compiler knows this call, and not the one that gives microseconds. */
    @Override
    public long seconds() {
        return Math.floorDiv(System.currentTimeMillis(), 1000);
    }

    @Override
    public long nanos() {
        return System.nanoTime();
    }
}
