package dev.ringfort.server.protocol.frame;

import dev.ringfort.core.bytes.Bytes;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The outer framing of v5: a header with its CRC-24, a payload, and the payload's CRC-32, all numbers little-endian.
 * The header packs the payload's length, with LZ4 also its length before compression, and a flag.
 * An instance reads one connection's segments, on one thread at a time.
 */
final class Segments {
    private static final int LENGTH_BITS = 17;
    static final int LARGEST_PAYLOAD = (1 << LENGTH_BITS) - 1;

    private static final int CRC24_BYTES = 3;
    private static final int CRC24_START = 0x875060;
    private static final int CRC24_POLYNOMIAL = 0x1974F0B;
    private static final int CRC32_BYTES = 4;
    private static final byte[] CRC32_START = {(byte) 0xFA, 0x2D, 0x55, (byte) 0xCA};
    private static final long NO_HEADER = -1;

    private final boolean compressed;
    private final int headerBytes;
    /** The header whose payload has not all arrived. */
    private long header = NO_HEADER;

    /** @param selfContained whether the payload is whole messages, rather than a part of one */
    record Segment(Bytes payload, boolean selfContained) {}

    Segments(boolean compressed) {
        this.compressed = compressed;
        this.headerBytes = compressed ? 5 : 3;
    }

    /** Takes the next segment from the input, or returns null until all of it is there. */
    @Nullable
    Segment read(ByteQueue input) {
        if (header == NO_HEADER) {
            if (input.size() < headerBytes + CRC24_BYTES) {
                return null;
            }
            header = number(input.take(headerBytes));
            if (number(input.take(CRC24_BYTES)) != crc24(header)) {
                throw new ProtocolException("A segment's header fails its checksum. "
                        + "In protocol v5, every message after STARTUP travels in segments.");
            }
        }
        int length = (int) header & LARGEST_PAYLOAD;
        if (input.size() < length + CRC32_BYTES) {
            return null;
        }
        Bytes payload = input.take(length);
        if (number(input.take(CRC32_BYTES)) != crc32(payload)) {
            throw new ProtocolException("A segment's payload fails its checksum.");
        }
        int plainLength = compressed ? (int) (header >>> LENGTH_BITS) & LARGEST_PAYLOAD : 0;
        boolean selfContained = (header & selfContainedFlag()) != 0;
        header = NO_HEADER;
        // A plain length of zero marks a payload that was not worth compressing.
        return new Segment(plainLength == 0 ? payload : Lz4.decompress(payload, plainLength), selfContained);
    }

    void write(Bytes plain, boolean selfContained, ByteQueue output) {
        Bytes payload = plain;
        long fields = selfContained ? selfContainedFlag() : 0;
        if (compressed && plain.length() >= Lz4.WORTH_COMPRESSING) {
            Bytes block = Lz4.compress(plain);
            if (block.length() < plain.length()) {
                payload = block;
                fields |= (long) plain.length() << LENGTH_BITS;
            }
        }
        fields |= payload.length();
        output.add(bytes(fields | crc24(fields) << (headerBytes * Byte.SIZE), headerBytes + CRC24_BYTES));
        output.add(payload);
        output.add(bytes(crc32(payload), CRC32_BYTES));
    }

    private long selfContainedFlag() {
        return 1L << (compressed ? 2 * LENGTH_BITS : LENGTH_BITS);
    }

    private long crc24(long fields) {
        int crc = CRC24_START;
        for (int i = 0; i < headerBytes; i++) {
            crc ^= (int) (fields >>> (i * Byte.SIZE) & 0xff) << 16;
            for (int bit = 0; bit < Byte.SIZE; bit++) {
                crc = crc << 1 ^ (crc >>> 23) * CRC24_POLYNOMIAL;
            }
        }
        return crc;
    }

    private static long crc32(Bytes payload) {
        var crc = new CRC32();
        crc.update(CRC32_START);
        crc.update(payload.array(), payload.offset(), payload.length());
        return crc.getValue();
    }

    private static long number(Bytes bytes) {
        long value = 0;
        for (int i = 0; i < bytes.length(); i++) {
            value |= (bytes.get(i) & 0xffL) << (i * Byte.SIZE);
        }
        return value;
    }

    private static Bytes bytes(long value, int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) (value >>> (i * Byte.SIZE));
        }
        return Bytes.wrap(bytes);
    }
}
