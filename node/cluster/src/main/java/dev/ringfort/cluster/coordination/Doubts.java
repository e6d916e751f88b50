package dev.ringfort.cluster.coordination;

import dev.ringfort.core.schema.TableId;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;

/** The tables whose views may have missed a change, until the node that audits views has been told. Safe on any thread. */
public final class Doubts {
    private final SortedSet<TableId> tables = new TreeSet<>();
    private final AtomicInteger sweeps = new AtomicInteger();

    public synchronized void raise(TableId table) {
        tables.add(table);
    }

    /** Forgets them, too. */
    public synchronized List<TableId> take() {
        List<TableId> taken = List.copyOf(tables);
        tables.clear();
        return taken;
    }

    /** Whether views are ahead of their base for now, because of a {@link Sweep} on this node. */
    public boolean isSweeping() {
        return sweeps.get() > 0;
    }

    void beginSweep() {
        sweeps.incrementAndGet();
    }

    void endSweep() {
        sweeps.decrementAndGet();
    }
}
