package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Chunk;
import java.nio.ByteBuffer;

/**
 * Some fragments behind a directory of their tokens, so that one can be found and copied out without the rest.
 *
 * <pre>
 * block = token:i64*count end:i32*count fragment*count
 * </pre>
 */
abstract sealed class Block {
    static final int DIRECTORY_ENTRY_BYTES = Long.BYTES + Integer.BYTES;

    private final int count;

    private Block(int count) {
        this.count = count;
    }

    final long token(int index) {
        long token = longAt(index * Long.BYTES);
        confirm();
        return token;
    }

    /** The index of the first fragment whose token is not below the given one. */
    final int firstFrom(long token) {
        int low = 0;
        int high = count;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (longAt(middle * Long.BYTES) >= token) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        confirm();
        return low;
    }

    final Chunk fragment(int index) {
        return new Chunk(checkedCopy(index == 0 ? count * DIRECTORY_ENTRY_BYTES : end(index - 1), end(index)));
    }

    final Bytes whole() {
        return checkedCopy(0, end(count - 1));
    }

    private int end(int index) {
        return intAt(count * Long.BYTES + index * Integer.BYTES);
    }

    private Bytes checkedCopy(int from, int to) {
        confirm();
        Bytes bytes = bytesAt(from, to);
        confirm();
        return bytes;
    }

    abstract long longAt(int offset);

    abstract int intAt(int offset);

    abstract Bytes bytesAt(int from, int to);

    /** Throws a {@link CacheMiss} if what was read so far may be wrong. */
    abstract void confirm();

    static final class OnHeap extends Block {
        private final Bytes bytes;
        private final ByteBuffer numbers;

        OnHeap(Bytes bytes, int count) {
            super(count);
            this.bytes = bytes;
            numbers = bytes.asBuffer();
        }

        @Override
        long longAt(int offset) {
            return numbers.getLong(offset);
        }

        @Override
        int intAt(int offset) {
            return numbers.getInt(offset);
        }

        @Override
        Bytes bytesAt(int from, int to) {
            return bytes.slice(from, to);
        }

        @Override
        void confirm() {}
    }

    /** Read in place, where it can be overwritten at any moment. */
    static final class Cached extends Block {
        private final BlockCache cache;
        private final long position;
        private final long address;

        Cached(BlockCache cache, long position, int count) {
            super(count);
            this.cache = cache;
            this.position = position;
            address = cache.address(position);
        }

        @Override
        long longAt(int offset) {
            return cache.ring().getLong(address + offset);
        }

        @Override
        int intAt(int offset) {
            return cache.ring().getInt(address + offset);
        }

        @Override
        Bytes bytesAt(int from, int to) {
            return cache.ring().read(address + from, to - from);
        }

        @Override
        void confirm() {
            if (!cache.holds(position)) {
                throw new CacheMiss();
            }
        }
    }
}
