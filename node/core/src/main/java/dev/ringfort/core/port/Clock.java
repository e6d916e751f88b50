package dev.ringfort.core.port;

public interface Clock {
    /** Microseconds since 1970. It may jump, and differs between nodes. */
    long micros();

    /** Nanoseconds from an arbitrary start. It never goes back. */
    long nanos();

    default long seconds() {
        return Math.floorDiv(micros(), 1_000_000);
    }
}
