package dev.ringfort.cluster.movement;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MoveRefusedException;
import dev.ringfort.core.port.Futures;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;

/** Changes the schema, the roles and the workload groups, and with them the placement when a keyspace's replication changes. Safe on any thread. */
record SchemaChanges(Site site) {
    private static final Duration PAUSE = Duration.ofMillis(10);

    /**
     * How long a change of replication waits for its turn, and then for its data to move. Little data moves within
     * that, so a script can go on at once; and it is short of drivers' timeouts.
     */
    private static final Duration PATIENCE = Duration.ofMillis(750);

    CompletableFuture<Boolean> apply(UnaryOperator<Metadata> change) {
        return attempt(change)
                .exceptionallyCompose(
                        failure -> Futures.cause(failure) instanceof MoveRefusedException refusal && refusal.isPassing()
                                ? untilStill(PATIENCE).thenCompose(_ -> attempt(change))
                                : failedFuture(failure));
    }

    private CompletableFuture<Boolean> attempt(UnaryOperator<Metadata> change) {
        var begins = new AtomicBoolean();
        return site.log()
                .change(metadata -> {
                    Metadata wanted = change.apply(metadata);
                    if (metadata.isRestoring()
                            && wanted.isRestoring()
                            && !wanted.schema().equals(metadata.schema())) {
                        throw MoveRefusedException.forNow(
                                "The cluster is being restored, and its schema cannot change until that is done.");
                    }
                    Metadata next = ReplicationSteps.changeSchema(metadata, wanted.schema())
                            .withRoles(wanted.roles())
                            .withWorkloads(wanted.workloads())
                            .withRestoration(wanted.restoration());
                    begins.set(metadata.move() == null && next.move() != null);
                    if (begins.get()) {
                        Safety.requireUp(site.placementOf(next), site);
                    }
                    return next;
                })
                .thenCompose(changed -> (begins.get() ? untilStill(PATIENCE) : Futures.done()).thenApply(_ -> changed));
    }

    /** Completes when there is no move and the other nodes know so, or when the time is up. */
    private CompletableFuture<?> untilStill(Duration patience) {
        if (site.metadata().move() == null) {
            return site.log().change(UnaryOperator.identity());
        }
        return patience.isPositive()
                ? Futures.after(PAUSE, site.control())
                        .thenCompose(_ -> untilStill(patience.minus(PAUSE)).thenAccept(_ -> {}))
                : Futures.done();
    }
}
