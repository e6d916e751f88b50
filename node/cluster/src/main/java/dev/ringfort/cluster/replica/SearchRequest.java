package dev.ringfort.cluster.replica;

import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.index.Search;

/** Asks a replica what its indexes have. */
public record SearchRequest(Stamp routedBy, Search search) {
    public static final Verb<SearchRequest, Reply> VERB = new Verb<>(
            Verb.Code.SEARCH,
            new Codec<>(SearchRequest::encode, SearchRequest::decode),
            Reply.codec(),
            Replica.TIMEOUT);

    private void encode(Encoder out) {
        routedBy.encode(out);
        search.encode(out);
    }

    private static SearchRequest decode(Decoder in) {
        return new SearchRequest(Stamp.decode(in), Search.decode(in));
    }
}
