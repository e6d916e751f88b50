package dev.ringfort.cluster.replica;

import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.request.Query;

/** Asks a replica for a page, or only for its digest. */
public record ReadRequest(Stamp routedBy, Query query, boolean digestOnly) {
    public static final Verb<ReadRequest, Reply> VERB = new Verb<>(
            Verb.Code.READ, new Codec<>(ReadRequest::encode, ReadRequest::decode), Reply.codec(), Replica.TIMEOUT);

    private void encode(Encoder out) {
        routedBy.encode(out);
        query.encode(out);
        out.bool(digestOnly);
    }

    private static ReadRequest decode(Decoder in) {
        return new ReadRequest(Stamp.decode(in), Query.decode(in), in.bool());
    }
}
