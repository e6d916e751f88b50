package dev.ringfort.cluster.view;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** What this node has found and mended in views since it started. Safe on any thread. */
public final class Findings {
    public enum Kind {
        /** The base had a row that the view lacked. */
        MISSING,
        /** The view had a row that the base did not. */
        GHOST,
        /** Both had the row, with other cells. */
        WRONG
    }

    private final AtomicLongArray mended = new AtomicLongArray(Kind.values().length);
    private final AtomicLong compared = new AtomicLong();

    @SuppressWarnings("EnumOrdinal") // It only numbers the counters.
    public long mended(Kind kind) {
        return mended.get(kind.ordinal());
    }

    public long comparedRows() {
        return compared.get();
    }

    @SuppressWarnings("EnumOrdinal") // It only numbers the counters.
    void note(Kind kind) {
        mended.incrementAndGet(kind.ordinal());
    }

    void noteCompared(int rows) {
        compared.addAndGet(rows);
    }
}
