package dev.ringfort.cluster.movement;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.MetadataLog;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Ports;
import dev.ringfort.storage.store.Store;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets this node admitted and, when its turn comes, begins the move that makes it a full member. Only the control loop
 * may touch it.
 */
public final class Joining {
    private static final Logger LOG = LoggerFactory.getLogger(Joining.class);
    private static final Duration PAUSE = Duration.ofMillis(50);

    private final HostId self;
    private final Location location;
    private final LocalMetadata local;
    private final MetadataLog log;
    private final Cleanup cleanup;
    private final Ports ports;
    private final CompletableFuture<Void> joined = new CompletableFuture<>();

    public Joining(HostId self, Location location, LocalMetadata local, MetadataLog log, Store store, Ports ports) {
        this.self = self;
        this.location = location;
        this.local = local;
        this.log = log;
        this.cleanup = new Cleanup(self, store);
        this.ports = ports;
    }

    /** Called once the node has metadata. Completes when it is a full member, at once if it already is. */
    public CompletableFuture<Void> run() {
        Metadata metadata = local.placement().metadata();
        if (metadata.move() != null
                && !metadata.isFullMember(self)
                && !metadata.move().driver().equals(self)) {
            LOG.info(
                    "Waiting to join until node {} has finished moving data",
                    metadata.move().driver());
        }
        advance();
        return joined;
    }

    private void advance() {
        Metadata seen = local.placement().metadata();
        if (seen.isFullMember(self)) {
            joined.complete(null);
        } else if (!seen.members().containsKey(self)) {
            advanceAfter(log.change(metadata -> MoveSteps.admit(metadata, self, location)));
        } else if (seen.move() == null) {
            local.whileUnchanged(placement -> advanceAfter(begin(placement)));
        } else {
            pause();
        }
    }

    /** What an earlier attempt left here goes first: the tombstones that hide it may have been purged since. */
    private CompletableFuture<Boolean> begin(Placement placement) {
        Epoch emptiedAt = placement.metadata().placementEpoch();
        return cleanup.dropForeign(placement)
                .thenCompose(
                        _ -> log.change(metadata -> MoveSteps.beginJoin(metadata, emptiedAt, self, ports.random())));
    }

    private void advanceAfter(CompletableFuture<Boolean> change) {
        Futures.then(change, _ -> ports.scheduler().controlLoop().execute(this::advance), failure -> {
            LOG.info("Waiting to join: {}", failure.getMessage());
            pause();
        });
    }

    private void pause() {
        ports.scheduler().controlLoop().schedule(PAUSE, this::advance);
    }
}
