package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;

/** The checked and decompressed bytes of a block, on the heap or in the cache. */
interface BlockBytes {
    /** Either method ends with a {@link CacheMiss} if the block has left the cache meanwhile. */
    Bytes read(int from, int to);

    /** The number at an offset that is a multiple of eight. */
    long i64(int at);

    record OnHeap(Bytes bytes) implements BlockBytes {
        @Override
        public Bytes read(int from, int to) {
            return bytes.slice(from, to);
        }

        @Override
        public long i64(int at) {
            return bytes.getLong(at);
        }
    }
}
