package dev.ringfort.cluster.replica;

import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Nothing;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/**
 * Asks a node to keep a logged batch on its disk, and to finish it unless it is told to {@link #FORGET} it. The answer
 * is the number to forget it by.
 *
 * @param mutations an encoded list of them
 */
public record BatchRequest(Origin origin, Bytes mutations) {
    private static final Codec<Long> TICKET = new Codec<>((ticket, out) -> out.i64(ticket), Decoder::i64);

    public static final Verb<BatchRequest, Long> VERB = new Verb<>(
            Verb.Code.KEEP_BATCH, new Codec<>(BatchRequest::encode, BatchRequest::decode), TICKET, Replica.TIMEOUT);

    public static final Verb<Long, Nothing> FORGET =
            new Verb<>(Verb.Code.FORGET_BATCH, TICKET, Codec.NOTHING, Replica.TIMEOUT);

    private void encode(Encoder out) {
        origin.encode(out);
        out.bytes(mutations);
    }

    private static BatchRequest decode(Decoder in) {
        return new BatchRequest(Origin.decode(in), in.bytes());
    }
}
