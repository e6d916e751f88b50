package dev.ringfort.e2e.differential.history;

import java.nio.ByteBuffer;
import java.util.List;

/** The protocol's forms of values with parts. */
final class Bytes {
    private Bytes() {}

    /** A collection. */
    static ByteBuffer counted(int count, List<Value> parts) {
        ByteBuffer body = each(parts);
        return ByteBuffer.allocate(Integer.BYTES + body.remaining())
                .putInt(count)
                .put(body)
                .flip();
    }

    /** A tuple or a user type. */
    static ByteBuffer each(List<Value> parts) {
        ByteBuffer out = room(parts);
        for (Value part : parts) {
            if (part.bytes() == null) {
                out.putInt(-1);
            } else {
                out.putInt(part.bytes().remaining()).put(part.bytes().duplicate());
            }
        }
        return out.flip();
    }

    /** A vector, whose elements are shorter than 128 bytes, so that a length takes one byte. */
    static ByteBuffer packed(List<Value> elements, boolean withLengths) {
        ByteBuffer out = room(elements);
        for (Value element : elements) {
            if (withLengths) {
                out.put((byte) element.bytes().remaining());
            }
            out.put(element.bytes().duplicate());
        }
        return out.flip();
    }

    private static ByteBuffer room(List<Value> parts) {
        return ByteBuffer.allocate(parts.stream()
                .mapToInt(part ->
                        Integer.BYTES + (part.bytes() == null ? 0 : part.bytes().remaining()))
                .sum());
    }
}
