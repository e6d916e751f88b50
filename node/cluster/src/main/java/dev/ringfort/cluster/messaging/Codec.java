package dev.ringfort.cluster.messaging;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** How a value crosses a link.  */
public record Codec<T>(BiConsumer<T, Encoder> writer, Function<Decoder, T> reader) {
    public static final Codec<Nothing> NOTHING = new Codec<>((_, _) -> {}, _ -> Nothing.NOTHING);
    public static final Codec<Long> COUNT = new Codec<>((count, out) -> out.varint(count), Decoder::varint);
    public static final Codec<Bytes> BYTES = new Codec<>((bytes, out) -> out.bytes(bytes), Decoder::bytes);
}
