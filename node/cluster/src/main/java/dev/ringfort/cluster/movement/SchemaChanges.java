package dev.ringfort.cluster.movement;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MoveRefusedException;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.MetadataLog;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.schema.Schema;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Changes the schema, and with it the placement when a keyspace's replication changes. Safe on any thread. */
public record SchemaChanges(HostId self, LocalMetadata local, MetadataLog log, Peers peers, Loop control) {
    private static final Duration PAUSE = Duration.ofMillis(10);

    /**
     * How long a change of replication waits for its turn, and then for its data to move. Little data moves within
     * that, so a script can go on at once; and it is short of drivers' timeouts.
     */
    private static final Duration PATIENCE = Duration.ofMillis(750);

    public CompletableFuture<Boolean> apply(Function<Metadata, Schema> change) {
        return attempt(change)
                .exceptionallyCompose(failure -> Futures.cause(failure) instanceof MoveRefusedException
                        ? untilStill(PATIENCE).thenCompose(_ -> attempt(change))
                        : failedFuture(failure));
    }

    private CompletableFuture<Boolean> attempt(Function<Metadata, Schema> change) {
        var begins = new AtomicBoolean();
        return log.change(metadata -> {
                    Metadata next = MoveSteps.changeSchema(metadata, change.apply(metadata), self);
                    begins.set(metadata.move() == null && next.move() != null);
                    if (begins.get()) {
                        requireReplicasUp(next);
                    }
                    return next;
                })
                .thenCompose(changed -> (begins.get() ? untilStill(PATIENCE) : Futures.done()).thenApply(_ -> changed));
    }

    /** The move could not finish, and meanwhile writes would have to meet their level in two placements. */
    private void requireReplicasUp(Metadata moving) {
        List<HostId> down = new Placement(moving, self, moving.member(self).location(), null)
                .movingReplicas().stream()
                        .filter(id -> !id.equals(self) && !peers.isUp(id))
                        .toList();
        if (!down.isEmpty()) {
            throw new MoveRefusedException(
                    "Changing the replication needs every node that holds or is to hold the data, and these are down: "
                            + down);
        }
    }

    /** Completes when there is no move and the other nodes know so, or when the time is up. */
    private CompletableFuture<?> untilStill(Duration patience) {
        if (local.placement().metadata().move() == null) {
            return log.change(UnaryOperator.identity());
        }
        if (!patience.isPositive()) {
            return Futures.done();
        }
        var paused = new CompletableFuture<Void>();
        control.schedule(PAUSE, () -> paused.complete(null));
        return paused.thenCompose(_ -> untilStill(patience.minus(PAUSE)).thenAccept(_ -> {}));
    }
}
