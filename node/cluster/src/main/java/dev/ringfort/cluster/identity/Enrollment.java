package dev.ringfort.cluster.identity;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * An empty node's one decision: which cluster it belongs to, on which rack, and whether it is the first member.
 *
 * @param replaces the member whose place it takes, if that is still one
 */
public record Enrollment(
        ClusterId cluster,
        String rack,
        Action action,
        @Nullable HostId replaces) {
    public enum Action {
        FOUND,
        JOIN
    }

    void encode(Encoder out) {
        cluster.encode(out);
        out.text(rack).constant(action).nullable(replaces, HostId::encode);
    }

    static Enrollment decode(Decoder in, int format) {
        return new Enrollment(
                ClusterId.decode(in),
                in.text(),
                in.constant(Action.class),
                format == 1 ? null : in.nullable(HostId::decode));
    }
}
