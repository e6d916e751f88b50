package dev.ringfort.storage.memtable;

import dev.ringfort.core.bytes.Bytes;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * One memtable's pages as consecutive addresses. Only the writer allocates and writes; a reader may read whatever it
 * reached through {@link #follow}.
 */
final class Space {
    private static final VarHandle REFERENCE = ValueLayout.JAVA_INT.varHandle();
    private static final int CACHE_LINE = 64;

    private final PagePool pool;
    private final int pageBytes;
    private final int shift;
    private volatile MemorySegment[] pages = new MemorySegment[2];
    private int pageCount;
    private long end;

    Space(PagePool pool) {
        this.pool = pool;
        pageBytes = pool.pageBytes();
        shift = Integer.numberOfTrailingZeros(pageBytes);
    }

    long bytes() {
        return (long) pageCount << shift;
    }

    /** What can still be allocated without going past the pool's limit. */
    long spareBytes() {
        return pool.spareBytes();
    }

    /** Room with any content, at a multiple of the alignment, which is a power of two. It may span pages. */
    long allocate(int length, int alignment) {
        long address = (end + alignment - 1) & -alignment;
        end = address + length;
        while (bytes() < end) {
            MemorySegment[] table = pageCount < pages.length ? pages : Arrays.copyOf(pages, 2 * pageCount);
            table[pageCount] = pool.take();
            pageCount++;
            pages = table;
        }
        return address;
    }

    /** Stores a reference. Whoever follows it sees all that was written before. */
    void publish(long address, int reference) {
        REFERENCE.setRelease(page(address), offset(address), reference);
    }

    int follow(long address) {
        return (int) REFERENCE.getAcquire(page(address), offset(address));
    }

    /** Loads a word of each cache line, within one page. */
    void prefetch(long address, int length) {
        MemorySegment page = page(address);
        long end = Math.min(pageBytes, offset(address) + length);
        int sum = 0;
        for (long offset = offset(address); offset < end; offset += CACHE_LINE) {
            sum += page.get(ValueLayout.JAVA_INT, offset);
        }
        if (sum == Integer.MIN_VALUE) {
            Thread.onSpinWait(); // Harmless and rare. Were the sum of no consequence, the compiler would drop the
            // loads.
        }
    }

    int getInt(long address) {
        return page(address).get(ValueLayout.JAVA_INT, offset(address));
    }

    void setInt(long address, int value) {
        page(address).set(ValueLayout.JAVA_INT, offset(address), value);
    }

    long getLong(long address) {
        return page(address).get(ValueLayout.JAVA_LONG, offset(address));
    }

    void setLong(long address, long value) {
        page(address).set(ValueLayout.JAVA_LONG, offset(address), value);
    }

    Bytes read(long address, int length) {
        byte[] bytes = new byte[length];
        for (int done = 0; done < length; ) {
            long offset = offset(address + done);
            int part = (int) Math.min(length - done, pageBytes - offset);
            MemorySegment.copy(page(address + done), ValueLayout.JAVA_BYTE, offset, bytes, done, part);
            done += part;
        }
        return Bytes.wrap(bytes);
    }

    void write(long address, Bytes bytes) {
        for (int done = 0; done < bytes.length(); ) {
            long offset = offset(address + done);
            int part = (int) Math.min(bytes.length() - done, pageBytes - offset);
            MemorySegment.copy(
                    bytes.array(), bytes.offset() + done, page(address + done), ValueLayout.JAVA_BYTE, offset, part);
            done += part;
        }
    }

    /** Called once, when neither the writer nor any reader is left. */
    void free() {
        pool.giveBack(Arrays.asList(pages).subList(0, pageCount));
    }

    private MemorySegment page(long address) {
        return pages[(int) (address >> shift)];
    }

    private long offset(long address) {
        return address & (pageBytes - 1);
    }
}
