package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.storage.memory.Region;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Checked blocks in a ring off the heap, where the newest overwrite the oldest. Safe on any thread.
 *
 * <p>A block's position only ever grows, and the file that owns the block remembers it, so the cache keeps no table and
 * evicts without work. Readers take no lock: they copy, and then check that the cache still holds the block.
 */
public final class BlockCache implements AutoCloseable {
    /** A position at which the cache never holds anything. */
    static final long NOWHERE = 0;

    private final Region ring;
    private final long capacity;
    private volatile long head;

    public BlockCache(long mostBytes) {
        ring = new Region(mostBytes);
        capacity = ring.capacity();
        head = 2 * capacity;
    }

    public long capacity() {
        return capacity;
    }

    public long takenBytes() {
        return ring.takenBytes();
    }

    /** Returns the block's position, or {@link #NOWHERE} if it would push out too much. */
    synchronized long add(Bytes block) {
        long length = block.length();
        if (length > capacity / 8) {
            return NOWHERE;
        }
        long untilWrap = capacity - address(head);
        long position = length <= untilWrap ? head : head + untilWrap;
        ring.extendTo(address(position) + length);
        head = position + length;
        VarHandle.storeStoreFence(); // A reader that sees any of the new bytes also sees the new head.
        ring.write(address(position), block);
        return position;
    }

    private boolean holds(long position) {
        return head - position <= capacity;
    }

    /** A copy of a part of the block, or null if the block has been overwritten. */
    @Nullable
    Bytes read(long position, int from, int to) {
        Bytes bytes = holds(position) ? ring.read(address(position) + from, to - from) : null;
        VarHandle.loadLoadFence(); // If any byte read was a newer block's, the head below has moved too.
        return holds(position) ? bytes : null;
    }

    private long address(long position) {
        return position % capacity;
    }

    @Override
    public void close() {
        ring.close();
    }
}
