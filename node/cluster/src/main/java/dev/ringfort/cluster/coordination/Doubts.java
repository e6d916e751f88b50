package dev.ringfort.cluster.coordination;

import dev.ringfort.core.schema.TableId;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** The tables whose views may have missed a change, until the node that audits views has been told. Safe on any thread. */
public final class Doubts {
    private final SortedSet<TableId> tables = new TreeSet<>();

    public synchronized void raise(TableId table) {
        tables.add(table);
    }

    /** Forgets them, too. */
    public synchronized List<TableId> take() {
        List<TableId> taken = List.copyOf(tables);
        tables.clear();
        return taken;
    }
}
