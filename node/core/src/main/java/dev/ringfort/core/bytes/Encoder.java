package dev.ringfort.core.bytes;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Appends values to a growing array; {@link Decoder} reads them back. For one thread at a time. */
public final class Encoder {
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private static final int LONGEST_VARINT = 10;

    /** So that the few bytes which follow a large value do not double the array. */
    private static final int SPARE = 64;
    /** Below this size, a copy costs more than unused room does. */
    private static final int SMALL = 2048;

    private byte[] array;
    private int size;

    public Encoder() {
        this(64);
    }

    public Encoder(int capacity) {
        array = new byte[capacity];
    }

    public int size() {
        return size;
    }

    /** A view of what has been written. It stays valid as more is appended, but not after {@link #clear}. */
    public Bytes toBytes() {
        return Bytes.wrap(array, 0, size);
    }

    public void clear() {
        size = 0;
    }

    @CanIgnoreReturnValue
    public Encoder u8(int value) {
        reserve(1);
        array[size++] = (byte) value;
        return this;
    }

    @CanIgnoreReturnValue
    public Encoder bool(boolean value) {
        return u8(value ? 1 : 0);
    }

    @CanIgnoreReturnValue
    public Encoder i32(int value) {
        reserve(Integer.BYTES);
        INT.set(array, size, value);
        size += Integer.BYTES;
        return this;
    }

    @CanIgnoreReturnValue
    public Encoder i64(long value) {
        reserve(Long.BYTES);
        LONG.set(array, size, value);
        size += Long.BYTES;
        return this;
    }

    /** Seven bits a byte, least significant first; meant for numbers that are not negative. */
    @CanIgnoreReturnValue
    public Encoder varint(long value) {
        if (value >>> 7 == 0) {
            return u8((int) value);
        }
        reserve(LONGEST_VARINT);
        long rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            array[size++] = (byte) (rest | 0x80);
        }
        array[size++] = (byte) rest;
        return this;
    }

    /** The bytes alone, with no length. */
    @CanIgnoreReturnValue
    public Encoder raw(Bytes bytes) {
        reserve(bytes.length());
        System.arraycopy(bytes.array(), bytes.offset(), array, size, bytes.length());
        size += bytes.length();
        return this;
    }

    @CanIgnoreReturnValue
    public Encoder bytes(Bytes bytes) {
        return varint(bytes.length()).raw(bytes);
    }

    @CanIgnoreReturnValue
    public Encoder text(String text) {
        return bytes(Bytes.utf8(text));
    }

    @CanIgnoreReturnValue
    public Encoder uuid(UUID uuid) {
        return i64(uuid.getMostSignificantBits()).i64(uuid.getLeastSignificantBits());
    }

    /** By name, so that constants can be added and reordered without changing a format. */
    @CanIgnoreReturnValue
    public Encoder constant(Enum<?> constant) {
        return text(constant.name());
    }

    @CanIgnoreReturnValue
    public <T> Encoder list(Collection<T> items, BiConsumer<T, Encoder> item) {
        varint(items.size());
        for (T each : items) {
            item.accept(each, this);
        }
        return this;
    }

    @CanIgnoreReturnValue
    public <T> Encoder nullable(@Nullable T value, BiConsumer<T, Encoder> present) {
        bool(value != null);
        if (value != null) {
            present.accept(value, this);
        }
        return this;
    }

    /** Writes a length as an {@link #i32}, followed by whatever {@code writer} writes of the value. */
    @CanIgnoreReturnValue
    public <T> Encoder sized(T value, BiConsumer<T, Encoder> writer) {
        int start = i32(0).size;
        writer.accept(value, this);
        INT.set(array, start - Integer.BYTES, size - start);
        return this;
    }

    /** Makes room for so many more bytes. */
    public void reserve(int more) {
        if (more > array.length - size) {
            array = Arrays.copyOf(
                    array, Math.max(Math.addExact(size + SPARE, more), array.length * (array.length < SMALL ? 4 : 2)));
        }
    }
}
