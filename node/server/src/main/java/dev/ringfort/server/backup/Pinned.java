package dev.ringfort.server.backup;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.core.schema.Table;
import dev.ringfort.server.archive.BackupException;
import dev.ringfort.server.archive.Inventory;
import dev.ringfort.storage.store.Pin;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The flushed files of a member's tables, with the metadata by which it held them. Safe on any thread that may wait. */
record Pinned(Metadata metadata, Instant at, List<Pin> pins) implements AutoCloseable {
    /** Refuses while data moves or is being restored, when a member's files do not add up to its replicas. */
    static Pinned of(Node node, Cluster cluster, Metadata metadata) {
        if (metadata.move() != null || metadata.isRestoring()) {
            throw BackupException.forNow(metadata.isRestoring() ? "the cluster is being restored" : "data is moving");
        }
        if (node.state() != Node.State.SERVING && node.state() != Node.State.DRAINED) {
            throw BackupException.forNow("member %s does not serve yet", node.id());
        }
        var placement =
                new Placement(metadata, node.id(), metadata.member(node.id()).location(), null);
        var pinned = new Pinned(metadata, Instant.now(), new ArrayList<>());
        try {
            for (Table table : Inventory.tablesOf(metadata.schema())) {
                pinned.pins.add(node.store()
                        .transfers()
                        .pin(table.id(), placement.heldBy(table.id(), node.id()))
                        .join());
            }
            if (!cluster.metadata().placementEpoch().equals(metadata.placementEpoch())) {
                throw BackupException.forNow("data is moving");
            }
            return pinned;
        } catch (RuntimeException failure) {
            pinned.close();
            throw failure;
        }
    }

    @Override
    public void close() {
        pins.forEach(Pin::close);
    }
}
