package dev.ringfort.cluster.replica;

import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.request.Query;

/**
 * Asks a replica for a page of a range, on behalf of another that has lost data there. One that has a loss in the range
 * itself answers with {@link Reply.Remains}.
 *
 * @param repairedToo whether such remains include repaired data, in which deleted rows may have come back
 */
public record SalvageRequest(Stamp routedBy, Query query, boolean repairedToo) {
    public static final Verb<SalvageRequest, Reply> VERB = new Verb<>(
            Verb.Code.SALVAGE,
            new Codec<>(SalvageRequest::encode, SalvageRequest::decode),
            Reply.codec(),
            Replica.TIMEOUT);

    private void encode(Encoder out) {
        routedBy.encode(out);
        query.encode(out);
        out.bool(repairedToo);
    }

    private static SalvageRequest decode(Decoder in) {
        return new SalvageRequest(Stamp.decode(in), Query.decode(in), in.bool());
    }
}
