package dev.ringfort.storage.sstable;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which a block is stored.
 *
 * <pre>
 * storedBlock = (block | length:varint compressedBlock) codec:u8 crc:i32
 * </pre>
 */
public enum Codec {
    NONE(0),
    LZ4(1),
    ZSTD(2);

    static final int TRAILER_BYTES = 1 + Integer.BYTES;

    private static final LZ4Factory LZ4_LIBRARY = LZ4Factory.fastestInstance();

    private final int code;

    Codec(int code) {
        this.code = code;
    }

    /** Appends a block that will lie at the offset. One that shrinks by less than an eighth is stored as it is. */
    void store(Bytes block, int level, long offset, Encoder out) {
        int start = out.size();
        Bytes compressed = compress(block, level);
        if (compressed.length() < block.length() - block.length() / 8) {
            out.varint(block.length()).raw(compressed).u8(code);
        } else {
            out.raw(block).u8(NONE.code);
        }
        out.i32(checksum(out.toBytes().slice(start, out.size()), offset));
    }

    /** What follows a block that is stored as it is, given in parts. */
    static Bytes trailerOfPlain(List<Bytes> parts, long offset) {
        var crc = new CRC32C();
        parts.forEach(part -> crc.update(part.asBuffer()));
        crc.update(NONE.code);
        return new Encoder(TRAILER_BYTES)
                .u8(NONE.code)
                .i32(placed((int) crc.getValue(), offset))
                .toBytes();
    }

    /** The block that was stored at the offset, or null if it is damaged. */
    static @Nullable Bytes restore(Bytes stored, long offset) {
        int length = stored.length() - TRAILER_BYTES;
        var trailer = new Decoder(stored.slice(length, stored.length()));
        int code = trailer.u8();
        if (trailer.i32() != checksum(stored.slice(0, length + 1), offset)) {
            return null;
        }
        try {
            return code == NONE.code ? stored.slice(0, length) : decompress(code, new Decoder(stored.slice(0, length)));
        } catch (LZ4Exception | ZstdException | MalformedException _) {
            return null;
        }
    }

    /** Makes a stored block's checksum fit another offset. Gives false, and changes nothing, if the block is damaged. */
    static boolean move(ByteBuffer stored, long from, long to) {
        int checked = stored.limit() - Integer.BYTES;
        var crc = new CRC32C();
        crc.update(stored.slice(0, checked));
        boolean sound = stored.getInt(checked) == placed((int) crc.getValue(), from);
        if (sound) {
            stored.putInt(checked, placed((int) crc.getValue(), to));
        }
        return sound;
    }

    private Bytes compress(Bytes block, int level) {
        return switch (this) {
            case NONE -> block;
            case LZ4 -> {
                var compressor = level == 0 ? LZ4_LIBRARY.fastCompressor() : LZ4_LIBRARY.highCompressor(level);
                byte[] out = new byte[compressor.maxCompressedLength(block.length())];
                yield Bytes.wrap(out, 0, compressor.compress(block.array(), block.offset(), block.length(), out, 0));
            }
            case ZSTD -> {
                byte[] out = new byte[Math.toIntExact(Zstd.compressBound(block.length()))];
                long length = Zstd.compressByteArray(
                        out, 0, out.length, block.array(), block.offset(), block.length(), level);
                yield Bytes.wrap(out, 0, Math.toIntExact(length));
            }
        };
    }

    private static @Nullable Bytes decompress(int code, Decoder in) {
        byte[] block = new byte[in.count()];
        Bytes from = in.rest();
        long length = code == LZ4.code
                ? LZ4_LIBRARY.safeDecompressor().decompress(from.array(), from.offset(), from.length(), block, 0)
                : Zstd.decompressByteArray(block, 0, block.length, from.array(), from.offset(), from.length());
        return length == block.length ? Bytes.wrap(block) : null;
    }

    private static int checksum(Bytes blockAndCodec, long offset) {
        return placed(blockAndCodec.crc32c(), offset);
    }

    /** Mixes in the block's place, so that a sound block in the wrong place fails too. */
    private static int placed(int crc, long offset) {
        return crc ^ Long.hashCode(offset);
    }
}
