package dev.ringfort.cluster.movement;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.coordination.LoopCoordinator;
import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Move;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.MetadataLog;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.replica.Replica;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.cluster.ring.TokenAllocator;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Ports;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes this node from nothing to a full member. The metadata alone says which step is next, so a join resumes wherever
 * a crash left it. Only the control loop may touch it.
 */
public final class Joining {
    private static final Logger LOG = LoggerFactory.getLogger(Joining.class);
    private static final Duration PAUSE = Duration.ofMillis(250);

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final HostId self;
    private final Location location;
    private final LocalMetadata local;
    private final MetadataLog log;
    private final Messenger messenger;
    private final LoopCoordinator coordinator;
    private final Peers peers;
    private final Ports ports;
    private final CompletableFuture<Void> joined = new CompletableFuture<>();
    private @Nullable Filling filling;
    private String obstacle = "";
    private int pausesWithoutDriver;

    /** The coordinator is that of the first request loop. */
    public Joining(
            Switchboard switchboard,
            Location location,
            LocalMetadata local,
            MetadataLog log,
            LoopCoordinator coordinator,
            Peers peers,
            Ports ports) {
        this.self = switchboard.self();
        this.location = location;
        this.local = local;
        this.log = log;
        this.messenger = switchboard.controlMessenger();
        this.coordinator = coordinator;
        this.peers = peers;
        this.ports = ports;
    }

    /** Called once the node has metadata. Completes when it is a full member, at once if it already is. */
    public CompletableFuture<Void> run() {
        advance();
        return joined;
    }

    private void advance() {
        Placement placement = local.placement();
        Member me = placement.metadata().members().get(self);
        if (me != null && me.state() == Member.State.NORMAL) {
            joined.complete(null);
            return;
        }
        Futures.then(nextStep(me, placement), _ -> messenger.loop().execute(this::advance), failure -> {
            messenger.loop().schedule(PAUSE, () -> {
                report(CallException.describe(failure));
                advance();
            });
        });
    }

    private CompletableFuture<?> nextStep(@Nullable Member me, Placement placement) {
        Move move = placement.metadata().move();
        Epoch step = placement.metadata().placementEpoch();
        if (me == null) {
            return log.change(metadata -> JoinSteps.admit(metadata, self, location));
        }
        if (move == null) {
            return log.change(metadata -> JoinSteps.begin(metadata, self, ports.random()));
        }
        if (!move.driver().equals(self)) {
            return awaitTurn(move, step);
        }
        return switch (move.phase()) {
            case FILLING ->
                fill(placement).thenCompose(_ -> log.change(metadata -> JoinSteps.switchReads(metadata, self, step)));
            case SWITCHING ->
                fence(placement).thenCompose(_ -> log.change(metadata -> JoinSteps.finish(metadata, self)));
        };
    }

    /** A node that died while it was filling must not keep all others from joining. It starts over if it returns. */
    private CompletableFuture<?> awaitTurn(Move move, Epoch step) {
        pausesWithoutDriver = peers.isUp(move.driver()) ? 0 : pausesWithoutDriver + 1;
        if (move.phase() == Move.Phase.FILLING
                && PAUSE.multipliedBy(pausesWithoutDriver).compareTo(PATIENCE) > 0) {
            LOG.warn("Node {} went down while joining, and loses its turn", move.driver());
            pausesWithoutDriver = 0;
            return log.change(metadata -> JoinSteps.abandon(metadata, step));
        }
        return failedFuture(new IllegalStateException("node " + move.driver() + " is joining first"));
    }

    private CompletableFuture<Void> fill(Placement placement) {
        if (filling == null || !filling.isFor(placement)) {
            LOG.info("Taking over {} tokens and their data", TokenAllocator.TOKENS);
            filling = new Filling(
                    placement,
                    local,
                    coordinator,
                    ports.scheduler().requestLoops().getFirst());
        }
        Filling started = filling;
        return fence(placement).thenCompose(_ -> started.run());
    }

    /** Makes every replica of a moving range refuse requests that were routed before the move's current step. */
    private CompletableFuture<Void> fence(Placement placement) {
        var stamp = new Stamp(self, placement.metadata().epoch());
        return Futures.all(placement.tables().values().stream()
                .distinct()
                .flatMap(map -> map.moving().stream())
                .flatMap(replicas -> replicas.writers().stream())
                .map(Owner::id)
                .distinct()
                .map(replica -> messenger.ask(replica, Replica.FENCE, stamp))
                .toList());
    }

    private void report(String cause) {
        if (!cause.equals(obstacle)) {
            obstacle = cause;
            LOG.info("Waiting to join: {}", cause);
        }
    }
}
