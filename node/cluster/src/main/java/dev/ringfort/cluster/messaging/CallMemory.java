package dev.ringfort.cluster.messaging;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that a node's unanswered calls to its peers hold. A write is acknowledged before its last replica answers, so
 * nothing else bounds what a lagging peer costs. Safe on any thread.
 */
final class CallMemory {
    /** Charged for each call on top of its bytes, for the state of the request that waits on it. */
    static final int OVERHEAD_PER_CALL = 1024;

    /** A link that holds less is never the problem, and heartbeats always get through. */
    private static final long HARMLESS = 1 << 20;

    private final long budget;
    private final AtomicLong held = new AtomicLong();

    CallMemory(long budget) {
        this.budget = budget;
    }

    void add(long bytes) {
        held.addAndGet(bytes);
    }

    /** Past the budget, calls to peers that lag fail at once; past three times that, calls to any busy peer do. */
    boolean admits(long heldByLink, boolean linkLags) {
        return heldByLink <= HARMLESS || held.get() <= (linkLags ? budget : 3 * budget);
    }
}
