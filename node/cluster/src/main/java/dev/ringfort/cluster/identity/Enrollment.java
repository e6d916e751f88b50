package dev.ringfort.cluster.identity;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/** An empty node's one decision: which cluster it belongs to, on which rack, and whether it is the first member. */
public record Enrollment(ClusterId cluster, String rack, Action action) {
    public enum Action {
        FOUND,
        JOIN
    }

    void encode(Encoder out) {
        cluster.encode(out);
        out.text(rack).constant(action);
    }

    static Enrollment decode(Decoder in) {
        return new Enrollment(ClusterId.decode(in), in.text(), in.constant(Action.class));
    }
}
