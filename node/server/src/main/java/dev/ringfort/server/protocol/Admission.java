package dev.ringfort.server.protocol;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the connections of a node's clients. A few past the limit are kept just long enough to be told why they are
 * refused; more are closed unheard, so that refusing cannot use up the file descriptors either. Safe on any thread.
 */
final class Admission {
    private static final int MOST_BEING_REFUSED = 128;

    enum Verdict {
        SERVE,
        REFUSE,
        CLOSE
    }

    private final int limit;
    private final Semaphore served;
    private final Semaphore refused = new Semaphore(MOST_BEING_REFUSED);
    private final AtomicLong turnedAway = new AtomicLong();

    Admission(int limit) {
        this.limit = limit;
        served = new Semaphore(limit);
    }

    /** The verdict must be given to {@link #leave} when its connection has closed. */
    Verdict enter() {
        if (served.tryAcquire()) {
            return Verdict.SERVE;
        }
        turnedAway.incrementAndGet();
        return refused.tryAcquire() ? Verdict.REFUSE : Verdict.CLOSE;
    }

    void leave(Verdict verdict) {
        switch (verdict) {
            case SERVE -> served.release();
            case REFUSE -> refused.release();
            case CLOSE -> {}
        }
    }

    /** How many connections were not served since the last call. */
    long takeTurnedAway() {
        return turnedAway.getAndSet(0);
    }

    String reason() {
        return "This node has %d client connections, which is its limit. Share one driver session within each process, or add nodes."
                .formatted(limit);
    }
}
