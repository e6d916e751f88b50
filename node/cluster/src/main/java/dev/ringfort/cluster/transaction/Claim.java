package dev.ringfort.cluster.transaction;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/**
 * A request's idempotency key.
 *
 * @param fingerprint differs between requests that are not retries of each other
 * @param windowSeconds how long the key is kept
 * @param now the second by which that is judged
 */
public record Claim(Bytes key, Bytes fingerprint, int windowSeconds, long now) {
    /** The partition has the key already, from another request. Nothing was applied. */
    public static final class TakenException extends RuntimeException {
        public TakenException() {
            super(
                    "This idempotency key has been used in this partition with another statement or other values. A retry must be the same in both; any other request needs a key of its own.",
                    null,
                    false,
                    false);
        }
    }

    public void encode(Encoder out) {
        out.bytes(key).bytes(fingerprint).varint(windowSeconds).varint(now);
    }

    public static Claim decode(Decoder in) {
        return new Claim(in.bytes(), in.bytes(), in.count(), in.varint());
    }
}
