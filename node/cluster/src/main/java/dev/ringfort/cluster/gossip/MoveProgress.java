package dev.ringfort.cluster.gossip;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far the node that drives a move has got.
 *
 * @param step the placement's epoch
 * @param transfers none until the old replicas are equal
 * @param obstacle what it waits for, if anything
 */
public record MoveProgress(
        Epoch step, List<Transfer> transfers, @Nullable String obstacle) {
    /** What one new replica has copied. The total is an estimate. */
    public record Transfer(HostId receiver, long copiedBytes, long totalBytes, boolean done) {
        public void encode(Encoder out) {
            receiver.encode(out);
            out.varint(copiedBytes).varint(totalBytes).bool(done);
        }

        public static Transfer decode(Decoder in) {
            return new Transfer(HostId.decode(in), in.varint(), in.varint(), in.bool());
        }
    }

    void encode(Encoder out) {
        step.encode(out);
        out.list(transfers, Transfer::encode).nullable(obstacle, (text, to) -> to.text(text));
    }

    static MoveProgress decode(Decoder in) {
        return new MoveProgress(Epoch.decode(in), in.list(Transfer::decode), in.nullable(Decoder::text));
    }
}
