package dev.ringfort.storage.memtable;

import dev.ringfort.storage.memory.Region;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The pages that all memtables are made of. Safe on any thread. */
public final class PagePool implements AutoCloseable {
    private static final int SMALLEST_PAGE = 1 << 10;
    private static final int LARGEST_PAGE = 256 << 10;

    /** Small enough pages that this many tables can take writes at once without filling the pool. */
    private static final int FEWEST_PAGES = 4096;

    private final Region region;
    private final int pageBytes;
    private final Deque<MemorySegment> free = new ArrayDeque<>();
    private long carved;
    private volatile long usedBytes;

    public PagePool(long mostBytes) {
        region = new Region(mostBytes);
        pageBytes = Math.clamp(Long.highestOneBit(mostBytes / FEWEST_PAGES), SMALLEST_PAGE, LARGEST_PAGE);
    }

    public long usedBytes() {
        return usedBytes;
    }

    /** Negative past the limit. */
    public long spareBytes() {
        return region.capacity() - usedBytes;
    }

    int pageBytes() {
        return pageBytes;
    }

    /** A page with any content. A write that is durable must go in, so past the limit the heap lends a page. */
    synchronized MemorySegment take() {
        usedBytes += pageBytes;
        if (!free.isEmpty()) {
            return free.pop();
        }
        if (carved == region.capacity()) {
            return MemorySegment.ofArray(new long[pageBytes / Long.BYTES]);
        }
        carved += pageBytes;
        region.extendTo(carved);
        return region.slice(carved - pageBytes, pageBytes);
    }

    synchronized void giveBack(List<MemorySegment> pages) {
        usedBytes -= (long) pages.size() * pageBytes;
        pages.stream().filter(MemorySegment::isNative).forEach(free::push);
    }

    @Override
    public void close() {
        region.close();
    }
}
