package dev.ringfort.core.bytes;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** An immutable run of bytes, ordered as unsigned. It may be a view of a larger array, which nobody changes. */
public final class Bytes implements Comparable<Bytes> {
    public static final Bytes EMPTY = wrap(new byte[0]);

    private final byte[] array;
    private final int offset;
    private final int length;

    private Bytes(byte[] array, int offset, int length) {
        this.array = array;
        this.offset = offset;
        this.length = length;
    }

    /** Takes the array without copying it; the caller must not change it afterwards. */
    public static Bytes wrap(byte[] array) {
        return new Bytes(array, 0, array.length);
    }

    public static Bytes wrap(byte[] array, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, array.length);
        return new Bytes(array, offset, length);
    }

    public static Bytes utf8(String text) {
        return wrap(text.getBytes(StandardCharsets.UTF_8));
    }

    /** The backing array, for codecs that read in place between {@link #offset} and {@link #end}. */
    public byte[] array() {
        return array;
    }

    public int offset() {
        return offset;
    }

    public int end() {
        return offset + length;
    }

    public int length() {
        return length;
    }

    public boolean isEmpty() {
        return length == 0;
    }

    public byte get(int index) {
        return array[offset + Objects.checkIndex(index, length)];
    }

    /** Big-endian. */
    public int getInt(int index) {
        return (int) Encoder.INT.get(array, offset + Objects.checkFromIndexSize(index, Integer.BYTES, length));
    }

    public long getLong(int index) {
        return (long) Encoder.LONG.get(array, offset + Objects.checkFromIndexSize(index, Long.BYTES, length));
    }

    public Bytes slice(int from, int to) {
        Objects.checkFromToIndex(from, to, length);
        return new Bytes(array, offset + from, to - from);
    }

    /** The same bytes without a hold on a larger array, for keeping. */
    public Bytes detached() {
        return length == array.length ? this : wrap(toArray());
    }

    public byte[] toArray() {
        return Arrays.copyOfRange(array, offset, end());
    }

    /** A buffer over the same memory, only to be read. */
    public ByteBuffer asBuffer() {
        return ByteBuffer.wrap(array, offset, length).slice();
    }

    public String asUtf8() {
        return new String(array, offset, length, StandardCharsets.UTF_8);
    }

    public int crc32c() {
        var crc = new CRC32C();
        crc.update(array, offset, length);
        return (int) crc.getValue();
    }

    @Override
    public int compareTo(Bytes other) {
        return Arrays.compareUnsigned(array, offset, end(), other.array, other.offset, other.end());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bytes that && Arrays.equals(array, offset, end(), that.array, that.offset, that.end());
    }

    @Override
    public int hashCode() {
        return (int) Murmur3.hash(this);
    }

    @Override
    public String toString() {
        return "0x" + HexFormat.of().formatHex(array, offset, end());
    }
}
