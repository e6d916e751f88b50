package dev.ringfort.core.data;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names a partition. Keys are ordered by token, then by bytes.
 *
 * @param bytes the key as drivers serialize it for routing; empty only in a key that marks the start of a token
 */
public record PartitionKey(Token token, Bytes bytes) implements Comparable<PartitionKey> {
    public static PartitionKey of(Bytes bytes) {
        return new PartitionKey(Token.of(bytes), bytes);
    }

    /** The values of a key of so many columns. */
    public List<Bytes> values(int columns) {
        if (columns == 1) {
            return List.of(bytes);
        }
        List<Bytes> values = new ArrayList<>(columns);
        for (var in = new Decoder(bytes); values.size() < columns; in.skip(1)) {
            values.add(in.raw(in.u8() << Byte.SIZE | in.u8()));
        }
        return values;
    }

    @Override
    public int compareTo(PartitionKey other) {
        int byToken = token.compareTo(other.token);
        return byToken != 0 ? byToken : bytes.compareTo(other.bytes);
    }

    public void encode(Encoder out) {
        out.i64(token.value()).bytes(bytes);
    }

    public static PartitionKey decode(Decoder in) {
        return new PartitionKey(new Token(in.i64()), in.bytes());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PartitionKey that && token.value() == that.token.value() && bytes.equals(that.bytes);
    }

    /** The token is a hash already. */
    @Override
    public int hashCode() {
        return Long.hashCode(token.value());
    }
}
