package dev.ringfort.core.index;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;
import org.jspecify.annotations.Nullable;

/** One index's {@link Posting}s of some partitions, in the order of their rows. For one thread. */
public final class Postings implements Cursor<Bytes> {
    private final Terms terms;
    private final Cursor<Partition> partitions;
    private @Nullable Partition partition;
    private Clustering place = Clustering.END;
    private Cursor<Bytes> ofPlace = Cursor.empty();

    public Postings(Terms terms, Cursor<Partition> partitions) {
        this.terms = terms;
        this.partitions = partitions;
    }

    @Override
    public @Nullable Bytes next() {
        Bytes term = ofPlace.next();
        while (term == null && nextPlace()) {
            term = ofPlace.next();
        }
        return term == null ? null : Posting.of(term, requireNonNull(partition).key(), place);
    }

    private boolean nextPlace() {
        Entry entry = partition == null || terms.listsPartitions()
                ? null
                : partition.entries().next();
        if (entry != null) {
            place = entry.place();
            ofPlace = entry instanceof Row row ? terms.in(row) : Cursor.empty();
            return true;
        }
        partition = partitions.next();
        place = Clustering.END;
        ofPlace = partition != null && terms.listsPartitions() ? terms.in(partition) : Cursor.empty();
        return partition != null;
    }
}
