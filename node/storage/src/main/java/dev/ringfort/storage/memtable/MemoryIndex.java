package dev.ringfort.storage.memtable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.index.Postings;
import dev.ringfort.core.index.Terms;
import dev.ringfort.core.schema.TableId;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One index's postings for the writes in one memtable. It may give up, since a search can read the memtable itself; it never
 * fails a write. One thread writes, while any may read.
 */
public final class MemoryIndex {
    private static final Logger LOG = LoggerFactory.getLogger(MemoryIndex.class);

    private final TableId id;
    private final Space space;
    private final SkipList postings;
    private final long mostOverdraft;
    private volatile boolean whole = true;

    /** Each element of a collection repeats its row's key, so one write can ask for far more memory than was kept for it. */
    MemoryIndex(TableId id, Space space, long mostOverdraft) {
        this.id = id;
        this.space = space;
        this.mostOverdraft = mostOverdraft;
        postings = new SkipList(space);
    }

    public long size() {
        return postings.size();
    }

    public Cursor<Bytes> within(Slice slice) {
        return postings.within(slice);
    }

    TableId id() {
        return id;
    }

    boolean isWhole() {
        return whole;
    }

    /** Goes by the table's present indexes: this one may have been dropped, or its type may have gained a field. */
    void add(List<Chunk> writes, List<Terms> indexes) {
        Terms terms = indexes.stream()
                .filter(index -> index.id().equals(id))
                .findFirst()
                .orElse(null);
        try {
            whole = whole && terms != null && addAll(new Postings(terms, Cursor.concat(writes, Chunk::partitions)));
        } catch (RuntimeException bug) {
            whole = false;
            LOG.error("A write could not be indexed; searches read its memtable instead", bug);
        }
    }

    private boolean addAll(Cursor<Bytes> more) {
        for (Bytes posting = more.next(); posting != null; posting = more.next()) {
            if (space.spareBytes() < -mostOverdraft) {
                return false;
            }
            postings.add(posting);
        }
        return true;
    }
}
