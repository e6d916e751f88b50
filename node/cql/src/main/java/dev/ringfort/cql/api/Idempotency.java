package dev.ringfort.cql.api;

import dev.ringfort.core.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What a request's custom payload says of retries.
 *
 * @param available whether a keyed write goes ahead without a quorum, at the risk of a second effect
 */
public record Idempotency(@Nullable Bytes key, boolean available) {
    public static final Idempotency NONE = new Idempotency(null, false);

    private static final Bytes KEY = Bytes.utf8("idempotency-key");
    private static final Bytes MODE = Bytes.utf8("idempotency-mode");

    /** With one more entry of the payload. Those that mean nothing here are ignored. */
    public Idempotency with(Bytes name, @Nullable Bytes value) {
        if (name.equals(KEY)) {
            return new Idempotency(requireKey(value), available);
        }
        if (!name.equals(MODE)) {
            return this;
        }
        return switch (value == null ? "" : value.asUtf8()) {
            case "available" -> new Idempotency(key, true);
            case "exactly-once" -> new Idempotency(key, false);
            default ->
                throw new CqlException.Invalid(
                        "The idempotency-mode must be exactly-once, which is the default, or available.");
        };
    }

    public static Bytes requireKey(@Nullable Bytes key) {
        if (key == null || key.isEmpty() || key.length() > Limits.IDEMPOTENCY_KEY_BYTES) {
            throw new CqlException.Invalid("An idempotency key must have 1 to " + Limits.IDEMPOTENCY_KEY_BYTES
                    + " bytes, and cannot be null or unset.");
        }
        return key;
    }
}
