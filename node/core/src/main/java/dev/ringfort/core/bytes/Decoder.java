package dev.ringfort.core.bytes;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads what an {@link Encoder} wrote, as views where it can. Input that ends early or cannot be right gives a
 * {@link MalformedException}. For one thread at a time.
 */
public final class Decoder {
    private final byte[] array;
    private final int end;
    private int position;

    public Decoder(Bytes bytes) {
        array = bytes.array();
        position = bytes.offset();
        end = bytes.end();
    }

    public int remaining() {
        return end - position;
    }

    public boolean hasMore() {
        return position < end;
    }

    public int peek() {
        require(1);
        return array[position] & 0xff;
    }

    public int u8() {
        return array[skip(1)] & 0xff;
    }

    public boolean bool() {
        return u8() != 0;
    }

    public int i32() {
        return (int) Encoder.INT.get(array, skip(Integer.BYTES));
    }

    public long i64() {
        return (long) Encoder.LONG.get(array, skip(Long.BYTES));
    }

    public long varint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = array[skip(1)];
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new MalformedException("a number is longer than 64 bits");
    }

    /** A {@link #varint} that must fit a non-negative int. */
    public int count() {
        if (position < end && array[position] >= 0) {
            return array[position++];
        }
        long value = varint();
        if (value >>> 31 != 0) {
            throw new MalformedException("the count " + value + " is out of range");
        }
        return (int) value;
    }

    public Bytes raw(int length) {
        return Bytes.wrap(array, skip(length), length);
    }

    public Bytes bytes() {
        return raw(count());
    }

    /** What {@link Encoder#sized} wrote, without its length. */
    public Bytes sized() {
        return raw(i32());
    }

    public Bytes rest() {
        return raw(remaining());
    }

    public String text() {
        return bytes().asUtf8();
    }

    public UUID uuid() {
        return new UUID(i64(), i64());
    }

    public <E extends Enum<E>> E constant(Class<E> type) {
        String name = text();
        try {
            return Enum.valueOf(type, name);
        } catch (IllegalArgumentException unknown) {
            throw new MalformedException(name + " is not a known " + type.getSimpleName());
        }
    }

    public <T> List<T> list(Function<Decoder, T> item) {
        int count = count();
        require(count); // Every item takes a byte at least, so a wrong count cannot ask for much memory.
        List<T> items = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            items.add(item.apply(this));
        }
        return items;
    }

    public <T> @Nullable T nullable(Function<Decoder, T> present) {
        return bool() ? present.apply(this) : null;
    }

    /** Passes over so many bytes, and tells where in the array they start. */
    @CanIgnoreReturnValue
    public int skip(int length) {
        require(length);
        position += length;
        return position - length;
    }

    private void require(int length) {
        if (length < 0 || length > end - position) {
            throw new MalformedException("expected " + length + " more bytes but found " + remaining());
        }
    }
}
