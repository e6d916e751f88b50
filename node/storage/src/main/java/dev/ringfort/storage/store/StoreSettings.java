package dev.ringfort.storage.store;

import dev.ringfort.core.request.Mutation;
import dev.ringfort.storage.compaction.Width;
import java.nio.file.Path;

/**
 * Where a store lives, and how much memory it may take.
 *
 * @param memory the most off-heap bytes for memtables and the block cache together; allocated only as needed
 * @param heap the size of the heap, which bounds how large rows can get
 */
public record StoreSettings(Path folder, long memory, long heap) {
    private static final long LEAST_MEMORY = 64 << 10;

    public StoreSettings {
        if (memory < LEAST_MEMORY) {
            throw new IllegalArgumentException("a store needs " + LEAST_MEMORY + " bytes of memory, not " + memory);
        }
    }

    public StoreSettings(Path folder, long memory) {
        this(folder, memory, Runtime.getRuntime().maxMemory());
    }

    /** A memtable is flushed once the versions of one row may take more. */
    long largestUnflushedRow() {
        return Mutation.largestFor(heap);
    }

    Width mergeWidth() {
        return new Width(heap / 12);
    }

    /** The postings that are sorted at a time for an index file. */
    long indexSegmentBytes() {
        return Math.min(heap / 24, memory / 4);
    }

    /** The most that a read may hold in large blocks. */
    long readBytes() {
        return heap / 8;
    }

    /** Writes wait while memtables take this much. The cache gets the rest, and all that a large node has to spare. */
    long memtableBytes() {
        return Math.min(memory / 2, 1L << 30);
    }

    long cacheBytes() {
        return memory - memtableBytes();
    }

    /** Memtables are flushed once they take this much together, which also bounds the time that a replay takes. */
    long flushBytes() {
        return memtableBytes() / 2;
    }

    /** A group of writes ends with the one that takes it past this size. */
    long groupBytes() {
        return Math.min(memtableBytes() / 16, 1 << 20);
    }

    /** The most heap that waiting writes may hold. */
    long queueBytes() {
        return Math.clamp(memory / 8, 4L * Mutation.largestFor(heap), 1L << 30);
    }

    int segmentBytes() {
        return Math.clamp(flushBytes() / 16, 16 << 10, 32 << 20);
    }

    /** A table is flushed, however little it holds, once its oldest write lies this many segments back. */
    int longestLog() {
        return Math.toIntExact(flushBytes() / segmentBytes()) + 4;
    }

    long largestFile() {
        return Math.min(memory / 8, 128 << 20);
    }
}
