package dev.ringfort.core.request;

import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;
import org.jspecify.annotations.Nullable;

/** Fills one page, ending it at the wanted rows, or sooner so that neither its size nor its work is unbounded. */
final class PageCollector {
    /** A page ends with the entry that takes it past this size. */
    private static final int MOST_BYTES = 1 << 20;

    /** Partitions and entries looked at, dead ones included. */
    private static final int MOST_STEPS = 8192;

    private final Query query;
    private final ChunkWriter out = new ChunkWriter(256);
    private int liveRows;
    private int steps;

    PageCollector(Query query) {
        this.query = query;
    }

    Page collect(Cursor<Partition> partitions) {
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            Clustering cut = add(partition);
            steps++;
            if (cut == null && isFull() && query.scope() instanceof Scope.Range) {
                cut = query.direction().finish();
            }
            if (cut != null) {
                return new Page(out.finish(), new Position(partition.key(), cut));
            }
        }
        return new Page(out.finish(), null);
    }

    /** Returns the cut at which the page filled up, or null if the whole partition went in. */
    private @Nullable Clustering add(Partition partition) {
        out.partition(partition.key(), partition.deletion(), partition.statics());
        Deletion open = Deletion.NONE;
        Cursor<Entry> entries = partition.entries();
        for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
            steps++;
            switch (entry) {
                case Row row -> {
                    out.add(row);
                    liveRows += row.cells().isLive(query.now()) ? 1 : 0;
                    if (isFull()) {
                        return endAt(query.direction().past(row.place()), open);
                    }
                }
                case Boundary boundary -> {
                    // A resumed page starts with the boundary that reopens a deletion; ending there would never
                    // advance.
                    if (steps > 1 && isFull()) {
                        return endAt(boundary.place(), open);
                    }
                    out.add(boundary);
                    open = boundary.deletion();
                }
            }
        }
        return null;
    }

    private Clustering endAt(Clustering cut, Deletion open) {
        if (!open.isNone()) {
            out.add(new Boundary(cut, Deletion.NONE));
        }
        return cut;
    }

    private boolean isFull() {
        return isFull(query, liveRows, steps, out.size());
    }

    static boolean isFull(Query query, int liveRows, int steps, int bytes) {
        return liveRows >= query.wantedRows() || steps >= MOST_STEPS || bytes >= MOST_BYTES;
    }
}
