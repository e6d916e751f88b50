package dev.ringfort.cluster.movement;

import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.MetadataExchange;
import dev.ringfort.cluster.metadatalog.MetadataLog;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.replica.Intake;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Ports;
import dev.ringfort.storage.store.Store;
import java.util.concurrent.CompletableFuture;

/** The parts of this node that every side of a move works with. Safe on any thread. */
public record Site(
        Location location,
        Switchboard switchboard,
        LocalMetadata local,
        MetadataExchange exchange,
        MetadataLog log,
        Peers peers,
        Store store,
        Ports ports) {
    HostId self() {
        return switchboard.self();
    }

    Metadata metadata() {
        return local.placement().metadata();
    }

    Loop control() {
        return ports.scheduler().controlLoop();
    }

    /** Data is kept off the control loop, so that it delays no heartbeat. */
    Messenger carrier() {
        return switchboard.messenger(ports.scheduler().requestLoops().getFirst());
    }

    /** See {@link LocalMetadata#cleanUp}. */
    CompletableFuture<Placement> cleanUp() {
        return local.cleanUp(new Intake(ports.scheduler().requestLoops(), store)::drained);
    }

    boolean isUp(HostId id) {
        return id.equals(self()) || peers.isUp(id);
    }

    String describe(HostId id) {
        return peers.get(id)
                .map(peer -> peer.address().getHostAddress() + " (" + id + ")")
                .orElse(id.toString());
    }

    Placement placementOf(Metadata proposed) {
        return new Placement(proposed, self(), location, null);
    }
}
