package dev.ringfort.cluster.metadata;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/**
 * The one change of placement, from A to B, that is under way. While it lasts, a write must meet its level in both.
 *
 * @param driver the member that takes the move through its phases
 */
public record Move(HostId driver, Phase phase) {
    public enum Phase {
        /** Reads go to A while B is filled. */
        FILLING,
        /** Reads go to B; A is still written, for coordinators that have not heard so. */
        SWITCHING
    }

    void encode(Encoder out) {
        driver.encode(out);
        out.constant(phase);
    }

    static Move decode(Decoder in) {
        return new Move(HostId.decode(in), in.constant(Phase.class));
    }
}
