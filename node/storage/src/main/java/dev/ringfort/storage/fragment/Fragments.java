package dev.ringfort.storage.fragment;

import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.RowReader;
import java.util.function.Consumer;

/**
 * One version of everything that has one token: nearly always a single partition. For one thread.
 *
 * <p>Each fragment is a chunk of one partition. A partition's first fragment has its deletion and statics. Every later
 * one has at least one entry, and in place of the partition's deletion the range deletion that is open where it starts.
 */
public interface Fragments {
    long token();

    /** At least one. */
    int count();

    Chunk get(int index);

    /** No more than the first bytes of a fragment. A search looks at many, and copying each whole would be most of its cost. */
    default Chunk start(int index, int mostBytes) {
        return get(index);
    }

    /** False if all fragments are known to belong to one key. */
    boolean mayMixKeys();

    /** Whether the chunk is a single row, as most writes are, and so the fragment that {@link #split} would make of it. */
    static boolean isOne(Chunk data) {
        if (data.isEmpty()) {
            return false;
        }
        var rows = new RowReader(data);
        return rows.next() && !rows.next() && rows.isPlain();
    }

    /** A fragment ends with the entry that takes it to this size. Each repeats the key, which must stay a small part of it. */
    static int fullAt(PartitionKey key) {
        return 512 + 8 * key.bytes().length();
    }

    /** Cuts a partition whose entries come in forward order. One that holds nothing gives no fragment. */
    static void split(Partition partition, Consumer<Chunk> fragments) {
        PartitionKey key = partition.key();
        int fullAt = fullAt(key);
        ChunkWriter out = new ChunkWriter(320).partition(key, partition.deletion(), partition.statics());
        Deletion open = Deletion.NONE;
        Cursor<Entry> entries = partition.entries();
        for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
            if (entry instanceof Row row && row.cells().isEmpty()) {
                continue;
            }
            if (out.size() >= fullAt) {
                fragments.accept(out.finish());
                out = new ChunkWriter(fullAt + fullAt / 4).partition(key, open, Cells.NONE);
            }
            out.add(entry);
            if (entry instanceof Boundary boundary) {
                open = boundary.deletion();
            }
        }
        if (out.size() > 0) {
            fragments.accept(out.finish());
        }
    }
}
