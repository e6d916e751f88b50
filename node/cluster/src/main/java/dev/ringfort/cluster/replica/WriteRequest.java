package dev.ringfort.cluster.replica;

import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.request.Mutation;

/** Asks a replica to make a mutation durable. */
public record WriteRequest(Origin origin, Mutation mutation) {
    public static final Verb<WriteRequest, Reply> VERB = new Verb<>(
            Verb.Code.WRITE, new Codec<>(WriteRequest::encode, WriteRequest::decode), Reply.codec(), Replica.TIMEOUT);

    /** The same for a table with views. It is answered with what it has {@link Reply.Replaced}. */
    public static final Verb<WriteRequest, Reply> REPLACE =
            new Verb<>(Verb.Code.REPLACE, VERB.question(), VERB.answer(), VERB.timeout());

    private void encode(Encoder out) {
        origin.encode(out);
        mutation.encode(out);
    }

    private static WriteRequest decode(Decoder in) {
        return new WriteRequest(Origin.decode(in), Mutation.decode(in));
    }
}
