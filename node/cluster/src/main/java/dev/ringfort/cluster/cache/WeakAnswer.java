package dev.ringfort.cluster.cache;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.time.Duration;

/**
 * What a {@link WeakRead} gives.
 *
 * @param cached whether it was worked out for an earlier read
 * @param age the time since the work on it began
 * @param node the one that did the work, and has the answer in its cache
 */
public record WeakAnswer(Bytes value, boolean cached, Duration age, HostId node) {
    void encode(Encoder out) {
        node.encode(out.bytes(value).bool(cached).varint(age.toNanos()));
    }

    static WeakAnswer decode(Decoder in) {
        return new WeakAnswer(in.bytes(), in.bool(), Duration.ofNanos(in.varint()), HostId.decode(in));
    }
}
