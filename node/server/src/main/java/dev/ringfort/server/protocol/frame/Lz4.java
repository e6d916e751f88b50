package dev.ringfort.server.protocol.frame;

import dev.ringfort.core.bytes.Bytes;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;

/** LZ4 blocks, as v4 bodies and v5 segments hold them. */
final class Lz4 {
    /** Less than this is sent as it is: it would not save a packet. */
    static final int WORTH_COMPRESSING = 512;

    /** No block can stand for more than this many times its own length. */
    private static final int BEST_RATIO = 255;

    private Lz4() {}

    static Bytes compress(Bytes plain) {
        var compressor = LZ4Factory.fastestInstance().fastCompressor();
        byte[] block = new byte[compressor.maxCompressedLength(plain.length())];
        int length = compressor.compress(plain.array(), plain.offset(), plain.length(), block, 0);
        return Bytes.wrap(block, 0, length).detached();
    }

    static Bytes decompress(Bytes block, int length) {
        if (length < 0 || length > (long) BEST_RATIO * block.length()) {
            throw damaged(block, length);
        }
        if (length == 0) {
            return Bytes.EMPTY;
        }
        byte[] plain = new byte[length];
        try {
            var decompressor = LZ4Factory.fastestInstance().safeDecompressor();
            if (decompressor.decompress(block.array(), block.offset(), block.length(), plain, 0) != length) {
                throw damaged(block, length);
            }
        } catch (LZ4Exception unreadable) {
            throw damaged(block, length);
        }
        return Bytes.wrap(plain);
    }

    private static ProtocolException damaged(Bytes block, int length) {
        return new ProtocolException("An LZ4 block of %d bytes does not decompress to the %d bytes that it announces."
                .formatted(block.length(), length));
    }
}
