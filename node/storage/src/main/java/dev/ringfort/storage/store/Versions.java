package dev.ringfort.storage.store;

import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.request.Query;
import dev.ringfort.storage.fragment.FragmentReader;
import dev.ringfort.storage.fragment.Fragments;
import dev.ringfort.storage.sstable.Access;
import dev.ringfort.storage.sstable.SsTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The versions of one partition that a read has found so far. For one thread. */
final class Versions {
    enum Outcome {
        OVERWRITTEN,
        FILTERED_OUT,
        READ
    }

    private final Query query;
    private final List<Partition> found = new ArrayList<>(4);
    private @Nullable Cells soleRow;
    private int filesRead;

    Versions(Query query) {
        this.query = query;
    }

    void add(Fragments fragments) {
        Partition version = new FragmentReader(fragments, query).next();
        if (version != null) {
            found.add(version);
        }
    }

    /** Skips the file if the first version found is known to win over all that it can hold of the partition. */
    Outcome lookIn(SsTable file, long token, Access access) {
        if (!found.isEmpty() && file.contents().simple() && file.contents().isOverwrittenBy(soleRow())) {
            return Outcome.OVERWRITTEN;
        }
        int readBefore = filesRead;
        Fragments fragments = file.find(token, access, () -> filesRead++);
        if (fragments != null) {
            add(fragments);
        }
        return filesRead == readBefore ? Outcome.FILTERED_OUT : Outcome.READ;
    }

    /** How many files were looked in past their Bloom filter. */
    int filesRead() {
        return filesRead;
    }

    Cursor<Partition> merged() {
        return found.isEmpty() ? Cursor.empty() : Cursor.over(List.of(Merge.partition(found, query.direction())));
    }

    /** Looks at the first version's first entry, and puts it back. */
    private Cells soleRow() {
        if (soleRow == null) {
            Partition first = found.getFirst();
            Entry entry = first.entries().next();
            soleRow = entry instanceof Row row && row.place().equals(Clustering.SOLE_ROW) ? row.cells() : Cells.NONE;
            found.set(0, first.withEntries(new PutBack(entry, first.entries())));
        }
        return soleRow;
    }

    private static final class PutBack implements Cursor<Entry> {
        private final Cursor<Entry> rest;
        private @Nullable Entry first;

        PutBack(@Nullable Entry first, Cursor<Entry> rest) {
            this.first = first;
            this.rest = rest;
        }

        @Override
        public @Nullable Entry next() {
            Entry next = first != null ? first : rest.next();
            first = null;
            return next;
        }
    }
}
