package dev.ringfort.server.protocol.frame;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.bytes.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.net.InetAddress;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the notations of the protocol's specification into a growing array. For one thread at a time. */
public final class BodyWriter {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final byte[] NOTHING = {};
    private static final int LONGEST_STRING = 0xffff;
    private static final int SMALLEST_ARRAY = 128;
    private static final int LARGEST_GUESS = 16 << 10;

    private byte[] array = NOTHING;
    private int size;
    /** The size of the next array, going by the last. An idle connection holds none. */
    private int guess = SMALLEST_ARRAY;

    @CanIgnoreReturnValue
    public BodyWriter u8(int value) {
        reserve(1);
        array[size++] = (byte) value;
        return this;
    }

    @CanIgnoreReturnValue
    public BodyWriter u16(int value) {
        if (value >>> Short.SIZE != 0) {
            throw new IllegalArgumentException(value + " does not fit the two bytes that the protocol has for it.");
        }
        return u8(value >>> Byte.SIZE).u8(value);
    }

    @CanIgnoreReturnValue
    public BodyWriter i32(int value) {
        reserve(Integer.BYTES);
        setI32(size, value);
        size += Integer.BYTES;
        return this;
    }

    /** The bytes alone, with no length. */
    @CanIgnoreReturnValue
    public BodyWriter raw(Bytes bytes) {
        reserve(bytes.length());
        System.arraycopy(bytes.array(), bytes.offset(), array, size, bytes.length());
        size += bytes.length();
        return this;
    }

    @CanIgnoreReturnValue
    public BodyWriter bytes(@Nullable Bytes bytes) {
        return bytes == null ? i32(-1) : i32(bytes.length()).raw(bytes);
    }

    @CanIgnoreReturnValue
    public BodyWriter shortBytes(Bytes bytes) {
        return u16(bytes.length()).raw(bytes);
    }

    /** Text beyond what a string can hold, such as an error that quotes a huge literal, is cut between characters. */
    @CanIgnoreReturnValue
    public BodyWriter string(String text) {
        Bytes utf8 = Bytes.utf8(text);
        int end = Math.min(utf8.length(), LONGEST_STRING);
        while (end < utf8.length() && (utf8.get(end) & 0xc0) == 0x80) {
            end--;
        }
        return shortBytes(utf8.slice(0, end));
    }

    @CanIgnoreReturnValue
    public BodyWriter strings(List<String> texts) {
        u16(texts.size());
        texts.forEach(this::string);
        return this;
    }

    @CanIgnoreReturnValue
    public BodyWriter address(InetAddress address) {
        byte[] bytes = address.getAddress();
        return u8(bytes.length).raw(Bytes.wrap(bytes));
    }

    int size() {
        return size;
    }

    void setI32(int position, int value) {
        INT.set(array, position, value);
    }

    void setBits(int position, int bits) {
        array[position] |= (byte) bits;
    }

    /** A view of the end of what has been written, valid until that part is written over. */
    Bytes from(int position) {
        return Bytes.wrap(array, position, size - position);
    }

    void truncate(int newSize) {
        size = newSize;
    }

    /** Hands over what has been written, and starts afresh. */
    public Bytes take() {
        Bytes written = from(0);
        guess = Math.clamp(size + size / 4, SMALLEST_ARRAY, LARGEST_GUESS);
        array = NOTHING;
        size = 0;
        return written;
    }

    private void reserve(int more) {
        if (more > array.length - size) {
            array = Arrays.copyOf(array, Math.max(Math.addExact(size, more), Math.max(guess, array.length * 2)));
        }
    }
}
