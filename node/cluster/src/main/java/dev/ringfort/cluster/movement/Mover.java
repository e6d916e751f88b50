package dev.ringfort.cluster.movement;

import dev.ringfort.cluster.coordination.LoopCoordinator;
import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.Move;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.MetadataLog;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.replica.Replica;
import dev.ringfort.core.port.Futures;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the moves that this node drives through their phases, and watches the others' drivers. The metadata alone says
 * which step is next, so a move resumes wherever a crash left it. Only the control loop may touch it.
 */
public final class Mover {
    private static final Logger LOG = LoggerFactory.getLogger(Mover.class);
    private static final Duration PAUSE = Duration.ofMillis(250);
    private static final Duration PATIENCE_WITH_DRIVER = Duration.ofMinutes(1);

    private final HostId self;
    private final Messenger messenger;
    private final LocalMetadata local;
    private final MetadataLog log;
    private final Peers peers;
    private final LoopCoordinator coordinator;
    private @Nullable Filling filling;
    private boolean busy;
    private boolean watching;
    private int pausesWithoutDriver;
    private String obstacle = "";

    /** The data passes through the given coordinator's loop. */
    public Mover(
            Switchboard switchboard, LocalMetadata local, MetadataLog log, Peers peers, LoopCoordinator coordinator) {
        this.self = switchboard.self();
        this.messenger = switchboard.controlMessenger();
        this.local = local;
        this.log = log;
        this.peers = peers;
        this.coordinator = coordinator;
    }

    /** Called at the start and whenever the placement changes. It goes on by itself for as long as there is a move. */
    public void wake() {
        Placement placement = local.placement();
        Move move = placement.metadata().move();
        if (busy || move == null) {
            return;
        }
        if (move.driver().equals(self)) {
            busy = true;
            Futures.then(takeStep(move, placement), _ -> messenger.loop().execute(this::resume), this::pause);
        } else if (!watching) {
            watch(move.driver(), placement.metadata());
        }
    }

    private void resume() {
        busy = false;
        wake();
    }

    private CompletableFuture<Boolean> takeStep(Move move, Placement placement) {
        Epoch step = placement.metadata().placementEpoch();
        CompletableFuture<Void> work = switch (move.phase()) {
            case FILLING -> fill(placement);
            case SWITCHING -> fence(placement);
        };
        return work.thenCompose(_ -> log.change(metadata -> MoveSteps.advance(metadata, step)));
    }

    private CompletableFuture<Void> fill(Placement placement) {
        if (filling == null || !filling.isFor(placement)) {
            LOG.info("Moving data to its new replicas");
            filling = new Filling(placement, local, coordinator);
        }
        Filling started = filling;
        return fence(placement).thenCompose(_ -> started.run());
    }

    /** Makes every replica of a moving range refuse requests that were routed before the move's current step. */
    private CompletableFuture<Void> fence(Placement placement) {
        var stamp = new Stamp(self, placement.metadata().epoch());
        return Futures.all(placement.movingReplicas().stream()
                .map(replica -> messenger.ask(replica, Replica.FENCE, stamp))
                .toList());
    }

    /** On any thread. */
    private void pause(Throwable failure) {
        messenger.loop().schedule(PAUSE, () -> {
            String cause = CallException.describe(failure);
            if (!cause.equals(obstacle)) {
                obstacle = cause;
                LOG.info("The move is waiting: {}", cause);
            }
            resume();
        });
    }

    /** A driver that died must not hold up every later move. */
    private void watch(HostId driver, Metadata seen) {
        pausesWithoutDriver = peers.isUp(driver) ? 0 : pausesWithoutDriver + 1;
        if (PAUSE.multipliedBy(pausesWithoutDriver).compareTo(PATIENCE_WITH_DRIVER) > 0 && seen.isFullMember(self)) {
            LOG.warn("Node {} went down while it was moving data", driver);
            pausesWithoutDriver = 0;
            Futures.forget(log.change(metadata -> MoveSteps.withoutDriver(metadata, seen.placementEpoch(), self)));
        }
        watching = true;
        messenger.loop().schedule(PAUSE, () -> {
            watching = false;
            wake();
        });
    }
}
