package dev.ringfort.cql.plan;

import dev.ringfort.cql.api.Limits;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that a node's reads hold while they wait for their next page, which the protocol cannot see yet.
 *
 * <p>A read may grow while the others together are within the budget, so one large answer can always complete, and the
 * total stays below the budget plus the {@link #largestAnswer}. Safe on any thread.
 */
public final class ReadBudget {
    /** A read that holds no more is not counted: the protocol charges every request as much. */
    public static final int UNCOUNTED = 4 << 10;

    private final long budget;
    private final AtomicLong held = new AtomicLong();

    public ReadBudget(long budget) {
        this.budget = budget;
    }

    /** In bytes. Putting an answer together takes twice its size for a moment. */
    public long largestAnswer() {
        return Math.min(Limits.ANSWER_BYTES, 2 * budget);
    }

    /** Changes what one read holds, unless it grows and there is no room. */
    public boolean tryResize(long from, long to) {
        long others = held.addAndGet(to - from) - to;
        if (to > from && others > budget) {
            release(to - from);
            return false;
        }
        return true;
    }

    /** Takes room for a page that was read ahead. Those can be read again, so they leave half the budget to answers. */
    public boolean tryKeep(long bytes) {
        if (held.addAndGet(bytes) > budget / 2) {
            release(bytes);
            return false;
        }
        return true;
    }

    public void release(long bytes) {
        held.addAndGet(-bytes);
    }
}
