package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.storage.memory.Region;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Blocks in a ring off the heap, where the newest overwrite the oldest. Safe on any thread.
 *
 * <p>A block's position only ever grows, so eviction takes no work, and readers take no lock: they copy, and then check
 * that the ring still holds the block. A block that is used when it is about to be overwritten is added again.
 *
 * <pre>
 * entry = key:i64 length:i64 block padding
 * </pre>
 */
public final class BlockCache implements AutoCloseable {
    private static final int HEADER_BYTES = 2 * Long.BYTES;

    /** The slots in which one key may be, which fill a line of the processor's cache. */
    private static final int WAYS = 8;

    /** The indexes of sections are the smallest blocks that come in numbers. */
    private static final int BYTES_PER_SLOT = 1024;

    private static final int TAG_BITS = 12;

    /** So many blocks that follow each other in a file have their slots in one page of memory. */
    private static final int NEIGHBOURS = 64;

    private final Region ring;
    private final long capacity;

    /** Each has an entry's position, in words, above a few bits of its key's hash. */
    private final AtomicLongArray slots;

    /** Bits of the hashes of keys that were missed lately. A race on them costs no more than a wrong guess. */
    private final short[] missed;

    private volatile long head;

    public BlockCache(long mostBytes) {
        ring = new Region(mostBytes);
        capacity = ring.capacity();
        head = 2 * capacity; // So that an empty slot leads to no entry.
        slots = new AtomicLongArray(
                2 * Integer.highestOneBit(Math.clamp(capacity / BYTES_PER_SLOT, 1024, 1 << 26) - 1));
        missed = new short[slots.length() / 8];
    }

    public long capacity() {
        return capacity;
    }

    public long takenBytes() {
        return ring.takenBytes();
    }

    @Nullable
    Cached find(long key) {
        int slot = slotOf(key);
        return slot < 0 ? null : at(positionIn(slots.get(slot)), key);
    }

    /** Notes a miss, and tells whether the key had one lately. A block that is read only once is not worth a place. */
    boolean missesAgain(long key) {
        long hash = hash(key);
        int index = (int) (hash >>> 32) & (missed.length - 1);
        boolean again = missed[index] == (short) hash;
        missed[index] = (short) hash;
        return again;
    }

    /** Does nothing for a block that would push out too much. */
    synchronized void add(long key, Bytes block) {
        long length = HEADER_BYTES + ((block.length() + Long.BYTES - 1L) & -Long.BYTES);
        if (length > Math.min(capacity / 8, Block.LARGE)) {
            return;
        }
        int known = slotOf(key);
        long untilWrap = capacity - head % capacity;
        long position = length <= untilWrap ? head : head + untilWrap;
        long address = position % capacity;
        ring.extendTo(address + length);
        head = position + length;
        VarHandle.storeStoreFence(); // A reader that sees any of the new bytes also sees the new head.
        ring.putI64(address, key);
        ring.putI64(address + Long.BYTES, block.length());
        ring.write(address + HEADER_BYTES, block);
        slots.set(known >= 0 ? known : oldestSlotFor(key), (position / Long.BYTES) << TAG_BITS | tag(hash(key)));
    }

    @Override
    public void close() {
        ring.close();
    }

    /** A block where it lay when it was found. */
    final class Cached implements BlockBytes {
        private final long key;
        private final long position;
        private final long address;
        private final int length;

        private Cached(long key, long position, long address, int length) {
            this.key = key;
            this.position = position;
            this.address = address;
            this.length = length;
        }

        @Override
        public Bytes read(int from, int to) {
            Bytes bytes = ring.read(address + from, to - from);
            if (!stillHolds(position)) {
                throw new CacheMiss();
            }
            return bytes;
        }

        @Override
        public long i64(int at) {
            long number = ring.i64(address + at);
            if (!stillHolds(position)) {
                throw new CacheMiss();
            }
            return number;
        }

        /** Null if the block has been overwritten. */
        @Nullable
        Bytes copy() {
            Bytes bytes = ring.read(address, length);
            return stillHolds(position) ? bytes : null;
        }

        /** Keeps a block that is in use from being overwritten soon. */
        void renew() {
            Bytes bytes = head - position > capacity - capacity / 4 ? copy() : null;
            if (bytes != null) {
                add(key, bytes);
            }
        }
    }

    private @Nullable Cached at(long position, long key) {
        long address = position % capacity;
        long found = ring.i64(address);
        long length = ring.i64(address + Long.BYTES);
        return stillHolds(position) && found == key
                ? new Cached(key, position, address + HEADER_BYTES, (int) length)
                : null;
    }

    /** The slot that holds an entry with the key's tag, or -1. Two keys with one tag take turns in it. */
    private int slotOf(long key) {
        long hash = hash(key);
        for (int slot = firstSlot(key), end = slot + WAYS; slot < end; slot++) {
            long content = slots.getOpaque(slot);
            if (tag(content) == tag(hash) && head - positionIn(content) <= capacity) {
                return slot;
            }
        }
        return -1;
    }

    private int oldestSlotFor(long key) {
        int first = firstSlot(key);
        int oldest = first;
        for (int slot = first + 1; slot < first + WAYS; slot++) {
            oldest = slots.getPlain(slot) < slots.getPlain(oldest) ? slot : oldest;
        }
        return oldest;
    }

    private boolean stillHolds(long position) {
        VarHandle.loadLoadFence(); // If any byte just read was a newer entry's, the head has moved too.
        return head - position <= capacity;
    }

    private int firstSlot(long key) {
        return (int) ((hash(key / NEIGHBOURS) >>> 32) + key % NEIGHBOURS * WAYS) & (slots.length() - WAYS);
    }

    private static long positionIn(long slot) {
        return (slot >>> TAG_BITS) * Long.BYTES;
    }

    private static long tag(long bits) {
        return bits & ((1 << TAG_BITS) - 1);
    }

    private static long hash(long key) {
        return BloomFilter.mix(key);
    }
}
