package dev.ringfort.storage.store;

import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.request.Page;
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
    private final PartitionKey key;
    private final List<FragmentReader> found = new ArrayList<>(4);
    private @Nullable Cells soleRow;
    private int filesRead;

    Versions(Query query, PartitionKey key) {
        this.query = query;
        this.key = key;
    }

    void add(Fragments fragments) {
        found.add(new FragmentReader(fragments, query));
    }

    /** Skips the file if the first version found is known to win over all that it can hold of the partition. */
    Outcome lookIn(SsTable file, Access access) {
        if (!found.isEmpty() && file.contents().simple() && file.contents().isOverwrittenBy(soleRow())) {
            return Outcome.OVERWRITTEN;
        }
        int readBefore = filesRead;
        Fragments fragments = file.find(key.token().value(), access, () -> filesRead++);
        if (fragments != null) {
            add(fragments);
        }
        return filesRead == readBefore ? Outcome.FILTERED_OUT : Outcome.READ;
    }

    /** How many files were looked in past their Bloom filter. */
    int filesRead() {
        return filesRead;
    }

    /** Null if the page needs a merge. */
    @Nullable
    Page copied() {
        return switch (found.size()) {
            case 0 -> Page.EMPTY;
            case 1 -> found.getFirst().copyPage(key);
            default -> null;
        };
    }

    Cursor<Partition> merged() {
        List<Partition> versions = new ArrayList<>(found.size());
        for (FragmentReader reader : found) {
            Partition version = reader.next();
            if (version != null) {
                versions.add(version);
            }
        }
        return versions.isEmpty() ? Cursor.empty() : Cursor.over(List.of(Merge.partition(versions, query.direction())));
    }

    private Cells soleRow() {
        if (soleRow == null) {
            soleRow = found.getFirst().soleRow(key);
        }
        return soleRow;
    }
}
