package dev.ringfort.cluster.paxos;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.request.Mutation;

/**
 * The writes of one transaction, as they are offered.
 *
 * @param madeAt see {@link dev.ringfort.cluster.replica.Floors}; it stays the same whoever offers them again
 */
public record Proposal(long madeAt, Mutation mutation) {
    void encode(Encoder out) {
        mutation.encode(out.varint(madeAt));
    }

    static Proposal decode(Decoder in) {
        return new Proposal(in.varint(), Mutation.decode(in));
    }
}
