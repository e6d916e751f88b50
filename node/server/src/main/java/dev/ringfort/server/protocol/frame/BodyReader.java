package dev.ringfort.server.protocol.frame;

import dev.ringfort.core.bytes.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Reads the notations of the protocol's specification, as views where it can. Every method takes the name of what it
 * reads, for the {@link ProtocolException} that bad input gives. For one thread at a time.
 */
public final class BodyReader {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final Opcode message;
    private final byte[] array;
    private final int end;
    private int position;

    public BodyReader(Opcode message, Bytes body) {
        this.message = message;
        array = body.array();
        position = body.offset();
        end = body.end();
    }

    public int u8(String what) {
        return array[take(1, what)] & 0xff;
    }

    public int u16(String what) {
        int at = take(Short.BYTES, what);
        return (array[at] & 0xff) << Byte.SIZE | (array[at + 1] & 0xff);
    }

    public int i32(String what) {
        return (int) INT.get(array, take(Integer.BYTES, what));
    }

    public long i64(String what) {
        return (long) LONG.get(array, take(Long.BYTES, what));
    }

    /** The number of items that follow. Each takes a byte at least, so a wrong count cannot ask for much memory. */
    public int count(String what) {
        int count = u16(what);
        if (count > end - position) {
            throw malformed("it announces %d %s, but only %d bytes follow".formatted(count, what, end - position));
        }
        return count;
    }

    public Bytes raw(int length, String what) {
        return Bytes.wrap(array, take(length, what), length);
    }

    public @Nullable Bytes bytes(String what) {
        int length = i32(what);
        return length < 0 ? null : raw(length, what);
    }

    public Bytes shortBytes(String what) {
        return raw(u16(what), what);
    }

    public String string(String what) {
        return text(shortBytes(what), what);
    }

    public String longString(String what) {
        return text(raw(i32(what), what), what);
    }

    /** The error for a problem, which completes "Malformed QUERY message: ...". */
    public ProtocolException malformed(String problem) {
        return new ProtocolException("Malformed " + message + " message: " + problem + ".");
    }

    private String text(Bytes bytes, String what) {
        try {
            return StandardCharsets.UTF_8.newDecoder().decode(bytes.asBuffer()).toString();
        } catch (CharacterCodingException notText) {
            throw malformed(what + " is not UTF-8");
        }
    }

    private int take(int length, String what) {
        if (length < 0) {
            throw malformed("the length of " + what + " is " + length);
        }
        if (length > end - position) {
            throw malformed("it ends within %s, which needs %d bytes where %d are left"
                    .formatted(what, length, end - position));
        }
        position += length;
        return position - length;
    }
}
