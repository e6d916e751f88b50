package dev.ringfort.core.request;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.TokenRange;

/** The partitions that a query reads. */
public sealed interface Scope {
    record Key(PartitionKey key) implements Scope {}

    record Range(TokenRange tokens) implements Scope {}

    default boolean contains(PartitionKey candidate) {
        return switch (this) {
            case Key(PartitionKey key) -> key.equals(candidate);
            case Range(TokenRange tokens) -> tokens.contains(candidate.token());
        };
    }

    default void encode(Encoder out) {
        switch (this) {
            case Key(PartitionKey key) -> key.encode(out.bool(true));
            case Range(TokenRange tokens) -> tokens.encode(out.bool(false));
        }
    }

    static Scope decode(Decoder in) {
        return in.bool() ? new Key(PartitionKey.decode(in)) : new Range(TokenRange.decode(in));
    }
}
