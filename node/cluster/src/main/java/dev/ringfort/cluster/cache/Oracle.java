package dev.ringfort.cluster.cache;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Loop;
import java.util.concurrent.CompletableFuture;

/** Works out the answers that are not in the cache. */
public interface Oracle {
    /** Called on a request loop, where it completes. The answer is kept for as long as the metadata is the node's newest. */
    CompletableFuture<Bytes> answer(Bytes question, Metadata metadata, Loop loop);
}
