package dev.ringfort.cluster.coordination;

import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.cluster.replica.Replica;
import dev.ringfort.cluster.transaction.Errand;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/** Asks a replica to be the leader of an errand. */
public record LeadRequest(Origin origin, Errand errand, Consistency level) {
    /** The leader may wait for its turn, and then waits for replicas itself. */
    public static final Verb<LeadRequest, Answer> VERB = new Verb<>(
            Verb.Code.LEAD,
            new Codec<>(LeadRequest::encode, LeadRequest::decode),
            new Codec<>(Answer::encode, Answer::decode),
            Replica.TIMEOUT.multipliedBy(2));

    enum Verdict {
        DONE,
        OUTDATED,
        KEY_TAKEN,

        UNKNOWN
    }

    /** The counts are those of a {@link CoordinationException}. */
    public record Answer(Verdict verdict, Stamp leader, int required, int obtained) {
        private void encode(Encoder out) {
            leader.encode(out.constant(verdict));
            out.varint(required).varint(obtained);
        }

        private static Answer decode(Decoder in) {
            return new Answer(in.constant(Verdict.class), Stamp.decode(in), in.count(), in.count());
        }
    }

    private void encode(Encoder out) {
        origin.encode(out);
        errand.encode(out);
        out.constant(level);
    }

    private static LeadRequest decode(Decoder in) {
        return new LeadRequest(Origin.decode(in), Errand.decode(in), in.constant(Consistency.class));
    }
}
