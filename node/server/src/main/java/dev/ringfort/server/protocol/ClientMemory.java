package dev.ringfort.server.protocol;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that all clients of a node hold in requests and unsent answers, and what each may therefore do.
 *
 * <p>Past the budget connections get less room, and past twice the budget one request at a time, and no large one. A
 * connection that is owed nothing may always start a request, so it waits only for its own and nobody has to wake it.
 * Safe on any thread.
 */
final class ClientMemory {
    /** Charged for every request in flight, for its state and a small answer. It bounds their number. */
    static final int REQUEST_OVERHEAD = 4 << 10;

    private static final int AMPLE_ALLOWANCE = 8 << 20;
    private static final int TIGHT_ALLOWANCE = 256 << 10;
    private static final int SMALL_REQUEST = 64 << 10;

    private final long budget;
    private final AtomicLong held = new AtomicLong();

    ClientMemory(long budget) {
        this.budget = budget;
    }

    long held() {
        return held.get();
    }

    void add(long bytes) {
        held.addAndGet(bytes);
    }

    /** A connection is not read from while its requests in flight and unsent answers take more than this. */
    long allowance() {
        long now = held.get();
        return now <= budget ? AMPLE_ALLOWANCE : now <= 2 * budget ? TIGHT_ALLOWANCE : 0;
    }

    boolean hasRoomForRequest(int length) {
        return length <= SMALL_REQUEST || held.get() <= 2 * budget;
    }

    /** Requests that were small when admitted may all have large answers, and their client may not be reading. */
    boolean hasRoomForAnswer(int length, long unsentOnItsConnection) {
        return length <= REQUEST_OVERHEAD || unsentOnItsConnection <= (held.get() <= 2 * budget ? budget : 0);
    }
}
