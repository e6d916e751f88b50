package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The checked and decompressed bytes of a block, on the heap or in the cache. */
interface BlockBytes {
    /** Either method ends with a {@link CacheMiss} if the block has left the cache meanwhile. */
    Bytes read(int from, int to);

    /** The number at an offset that is a multiple of eight. */
    long i64(int at);

    record OnHeap(Bytes bytes) implements BlockBytes {
        private static final VarHandle I64 = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

        @Override
        public Bytes read(int from, int to) {
            return bytes.slice(from, to);
        }

        @Override
        public long i64(int at) {
            return (long) I64.get(bytes.array(), bytes.offset() + at);
        }
    }
}
