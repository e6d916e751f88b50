package dev.ringfort.storage.memory;

import dev.ringfort.core.bytes.Bytes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * Off-heap bytes with consecutive addresses, taken from the system slab by slab as they are needed. One
 * thread at a time may {@link #extendTo} it; any may use the addresses it has been given.
 */
public final class Region implements AutoCloseable {
    private static final int SMALLEST_SLAB = 4 << 10;
    private static final int LARGEST_SLAB = 4 << 20;
    private static final int CACHE_LINE = 64;
    private static final ValueLayout.OfLong I64 = ValueLayout.JAVA_LONG.withOrder(ByteOrder.BIG_ENDIAN);

    private final Arena arena = Arena.ofShared();
    private final MemorySegment[] slabs;
    private final int shift;
    private final int slabBytes;
    private volatile int taken;

    /** The capacity is {@code mostBytes}, rounded down to whole slabs. */
    public Region(long mostBytes) {
        slabBytes = Math.clamp(Long.highestOneBit(mostBytes / 64), SMALLEST_SLAB, LARGEST_SLAB);
        shift = Integer.numberOfTrailingZeros(slabBytes);
        slabs = new MemorySegment[Math.toIntExact(mostBytes >> shift)];
    }

    public long capacity() {
        return (long) slabs.length << shift;
    }

    public long takenBytes() {
        return (long) taken << shift;
    }

    /** Makes the addresses below {@code end} usable. */
    public void extendTo(long end) {
        for (int next = taken; (long) next << shift < end; next++) {
            slabs[next] = arena.allocate(slabBytes, CACHE_LINE);
            taken = next + 1;
        }
    }

    /** The memory at an address that is a multiple of {@code length}, a power of two no larger than a slab. */
    public MemorySegment slice(long address, int length) {
        return slab(address).asSlice(offset(address), length);
    }

    public Bytes read(long address, int length) {
        byte[] bytes = new byte[length];
        for (int done = 0; done < length; ) {
            int offset = offset(address + done);
            int part = Math.min(length - done, slabBytes - offset);
            MemorySegment.copy(slab(address + done), ValueLayout.JAVA_BYTE, offset, bytes, done, part);
            done += part;
        }
        return Bytes.wrap(bytes);
    }

    /** The big-endian number at an address that is a multiple of eight. */
    public long i64(long address) {
        return slab(address).get(I64, offset(address));
    }

    public void putI64(long address, long value) {
        slab(address).set(I64, offset(address), value);
    }

    public void write(long address, Bytes bytes) {
        for (int done = 0; done < bytes.length(); ) {
            int offset = offset(address + done);
            int part = Math.min(bytes.length() - done, slabBytes - offset);
            MemorySegment.copy(
                    bytes.array(), bytes.offset() + done, slab(address + done), ValueLayout.JAVA_BYTE, offset, part);
            done += part;
        }
    }

    /** Returns the memory to the system. A later access throws. */
    @Override
    public void close() {
        arena.close();
    }

    private MemorySegment slab(long address) {
        return slabs[(int) (address >> shift)];
    }

    private int offset(long address) {
        return (int) address & (slabBytes - 1);
    }
}
