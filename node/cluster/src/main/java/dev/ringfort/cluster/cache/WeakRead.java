package dev.ringfort.cluster.cache;

import dev.ringfort.core.bytes.Bytes;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A read that may be answered from a cache.
 *
 * @param question all that its answer depends on, but for the data and the metadata
 * @param affinity reads that have the same go to the same node; null to stay on this one
 */
public record WeakRead(Bytes question, @Nullable Bytes affinity, Duration maxStaleness) {
    /** The same read once it has waited so long. Its bound runs from when it began. */
    WeakRead after(Duration waited) {
        return new WeakRead(question, affinity, maxStaleness.plus(waited));
    }
}
