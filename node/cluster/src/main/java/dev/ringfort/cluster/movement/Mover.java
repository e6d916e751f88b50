package dev.ringfort.cluster.movement;

import dev.ringfort.cluster.gossip.MoveProgress;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.Move;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.replica.Replica;
import dev.ringfort.core.port.Futures;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a move through its phases, on the lowest full member that is up. The metadata alone says which step is next, so
 * any other takes over at once, and two that drive together do no harm. Only the control loop may touch it.
 */
final class Mover {
    private static final Logger LOG = LoggerFactory.getLogger(Mover.class);
    private static final Duration PAUSE = Duration.ofMillis(250);

    /** A joining node that returns within this goes on where it was. Meanwhile no other move begins, and no repair runs. */
    private static final Duration PATIENCE_WITH_JOINER = Duration.ofMinutes(5);

    /** One that is still there makes the next attempt fail within this, even if a call has to time out. */
    private static final Duration OBSTACLE_LASTS = Duration.ofSeconds(6);

    private final Site site;
    private @Nullable Filling filling;
    private boolean busy;
    private @Nullable String obstacle;
    private long lastFailure;
    private long joinersLastUp;

    Mover(Site site) {
        this.site = site;
    }

    /** Called at the start and whenever the placement changes. It goes on by itself for as long as there is a move. */
    void wake() {
        joinersLastUp = site.ports().clock().nanos();
        obstacle = null;
        look();
    }

    /** Nothing unless this node drives. */
    Optional<MoveProgress> progress() {
        return site.local().find().filter(this::drives).map(metadata -> {
            Epoch step = metadata.placementEpoch();
            return new MoveProgress(
                    step,
                    filling != null && filling.step().equals(step) ? filling.progress() : List.of(),
                    site.ports().clock().nanos() - lastFailure < OBSTACLE_LASTS.toNanos() ? obstacle : null);
        });
    }

    private void look() {
        Placement placement = site.local().placement();
        Move move = placement.metadata().move();
        if (busy || move == null) {
            return;
        }
        busy = true;
        if (hasLostPatience(placement.metadata()) || !drives(placement.metadata())) {
            site.control().schedule(PAUSE, this::resume);
        } else {
            Futures.then(
                    Futures.attempt(() -> takeStep(move, placement)).whenCompleteAsync((_, _) -> {}, site.control()),
                    _ -> resume(),
                    this::pause);
        }
    }

    private void resume() {
        busy = false;
        look();
    }

    private boolean drives(Metadata metadata) {
        return metadata.move() != null
                && metadata.members().keySet().stream()
                        .filter(id -> metadata.isFullMember(id) && site.isUp(id))
                        .findFirst()
                        .equals(Optional.of(site.self()));
    }

    private CompletableFuture<Boolean> takeStep(Move move, Placement placement) {
        if (MoveSteps.mustReturn(placement)) {
            return change(placement.metadata(), MoveSteps::turnBack);
        }
        CompletableFuture<Void> work = switch (move.phase()) {
            // A newcomer that was done early may have died since, and reads must not go over to it.
            case FILLING -> fill(placement).thenComposeAsync(_ -> fence(placement), site.control());
            case SWITCHING, RETURNING -> fence(placement);
        };
        return work.thenCompose(_ -> change(placement.metadata(), MoveSteps::advance));
    }

    /** Does nothing if the move has taken another step since it was seen. */
    private CompletableFuture<Boolean> change(Metadata seen, UnaryOperator<Metadata> step) {
        return site.log()
                .change(metadata ->
                        metadata.placementEpoch().equals(seen.placementEpoch()) ? step.apply(metadata) : metadata);
    }

    private CompletableFuture<Void> fill(Placement placement) {
        Safety.requireHeirs(placement);
        if (filling == null || !filling.step().equals(placement.metadata().placementEpoch())) {
            LOG.info("Moving data to its new replicas");
            filling = new Filling(site, placement);
        }
        Filling started = filling;
        return fence(placement).thenCompose(_ -> started.run());
    }

    /** Makes every replica of a moving range refuse requests that were routed before the move's current step. */
    private CompletableFuture<Void> fence(Placement placement) {
        Safety.requireUp(placement, site);
        var stamp = new Stamp(site.self(), placement.metadata().epoch());
        return Futures.all(placement.movingReplicas().stream()
                .map(replica -> site.switchboard().controlMessenger().ask(replica, Replica.FENCE, stamp))
                .toList());
    }

    /** The chance in the pause parts two nodes that both drive. */
    private void pause(Throwable failure) {
        String cause = CallException.describe(failure);
        if (!cause.equals(obstacle)) {
            LOG.info("The move is waiting: {}", cause);
        }
        obstacle = cause;
        lastFailure = site.ports().clock().nanos();
        site.control().schedule(PAUSE.plusMillis(site.ports().random().nextLong(PAUSE.toMillis())), this::resume);
    }

    /** A joining node that died must not hold up every later move. */
    private boolean hasLostPatience(Metadata seen) {
        long now = site.ports().clock().nanos();
        if (seen.members().values().stream()
                .noneMatch(member -> member.state() == Member.State.JOINING && !site.isUp(member.id()))) {
            joinersLastUp = now;
        }
        if (now - joinersLastUp < PATIENCE_WITH_JOINER.toNanos() || !drives(seen)) {
            return false;
        }
        LOG.warn(
                "A joining node has been down for {} minutes, and starts over if it returns",
                PATIENCE_WITH_JOINER.toMinutes());
        joinersLastUp = now;
        Futures.forget(change(seen, MoveSteps::takeBackTokens));
        return true;
    }
}
