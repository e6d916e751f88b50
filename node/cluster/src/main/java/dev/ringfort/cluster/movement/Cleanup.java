package dev.ringfort.cluster.movement;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.core.port.Futures;
import dev.ringfort.storage.store.Store;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drops the ranges that moves have taken from this node. Repeating it is cheap, so it also runs at every start. The
 * placement must not change during a call, or writes to a range that the node is regaining could be dropped.
 */
public record Cleanup(HostId self, Store store) {
    private static final Logger LOG = LoggerFactory.getLogger(Cleanup.class);

    /** For a full member, which has nothing that waits for the result. */
    public void run(Placement placement) {
        if (placement.metadata().isFullMember(self)) {
            Futures.then(
                    dropForeign(placement),
                    _ -> {},
                    failure -> LOG.warn("Data that moved away stays until the next start: {}", failure.toString()));
        }
    }

    CompletableFuture<Void> dropForeign(Placement placement) {
        return Futures.all(placement.tables().entrySet().stream()
                .map(table -> store.maintenance()
                        .retainOnly(table.getKey(), table.getValue().heldBy(self)))
                .toList());
    }
}
