package dev.ringfort.cluster.paxos;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * The last ballot that an acceptor has accepted.
 *
 * @param open null if it wrote nothing, or if a quorum is known to have what it wrote
 */
public record Accepted(long ballot, @Nullable Proposal open) {
    static final Accepted NOTHING = new Accepted(0, null);

    public Accepted max(Accepted other) {
        return ballot > other.ballot || (ballot == other.ballot && open == null) ? this : other;
    }

    void encode(Encoder out) {
        out.i64(ballot).nullable(open, Proposal::encode);
    }

    static Accepted decode(Decoder in) {
        return new Accepted(in.i64(), in.nullable(Proposal::decode));
    }
}
