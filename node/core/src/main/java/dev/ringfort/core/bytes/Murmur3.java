package dev.ringfort.core.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The first half of MurmurHash3 x64 128 with seed zero, as Cassandra's partitioner and its drivers compute it: unlike
 * in the original, the bytes of the last partial block are sign-extended.
 */
public final class Murmur3 {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long C1 = 0x87c37b91114253d5L;
    private static final long C2 = 0x4cf5ad432745937fL;

    private Murmur3() {}

    public static long hash(Bytes bytes) {
        byte[] array = bytes.array();
        int at = bytes.offset();
        int end = bytes.end();
        long h1 = 0;
        long h2 = 0;
        for (; end - at >= 16; at += 16) {
            h1 = (Long.rotateLeft(h1 ^ mixFirst((long) WORD.get(array, at)), 27) + h2) * 5 + 0x52dce729;
            h2 = (Long.rotateLeft(h2 ^ mixSecond((long) WORD.get(array, at + 8)), 31) + h1) * 5 + 0x38495ab5;
        }
        h1 ^= mixFirst(tail(array, at, Math.min(at + 8, end))) ^ bytes.length();
        h2 ^= mixSecond(tail(array, at + 8, end)) ^ bytes.length();
        h1 += h2;
        h2 += h1;
        return avalanche(h1) + avalanche(h2);
    }

    private static long tail(byte[] array, int from, int to) {
        long word = 0;
        for (int at = from; at < to; at++) {
            word ^= (long) array[at] << (8 * (at - from));
        }
        return word;
    }

    private static long mixFirst(long word) {
        return Long.rotateLeft(word * C1, 31) * C2;
    }

    private static long mixSecond(long word) {
        return Long.rotateLeft(word * C2, 33) * C1;
    }

    private static long avalanche(long value) {
        long h = (value ^ (value >>> 33)) * 0xff51afd7ed558ccdL;
        h = (h ^ (h >>> 33)) * 0xc4ceb9fe1a85ec53L;
        return h ^ (h >>> 33);
    }
}
