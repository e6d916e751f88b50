package dev.ringfort.cluster.movement;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.core.port.Futures;
import dev.ringfort.storage.store.Store;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drops the ranges that moves have taken from this node. Repeating it is cheap, so it also runs at every start. */
public record Cleanup(HostId self, Store store) {
    private static final Logger LOG = LoggerFactory.getLogger(Cleanup.class);

    /** The placement must not change meanwhile, or writes to a range that the node is regaining could be dropped. */
    public void run(Placement placement) {
        if (!placement.metadata().isFullMember(self)) {
            return;
        }
        placement
                .tables()
                .forEach((table, map) -> Futures.then(
                        store.maintenance().retainOnly(table, map.heldBy(self)),
                        _ -> {},
                        failure -> LOG.warn(
                                "Data of table {} that moved away stays until the next start: {}",
                                table,
                                failure.toString())));
    }
}
