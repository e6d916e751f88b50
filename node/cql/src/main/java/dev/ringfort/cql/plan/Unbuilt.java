package dev.ringfort.cql.plan;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Table;
import dev.ringfort.cql.api.CqlException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Keeps a view from being read while it lacks rows. A read waits for a small one, and fails for a large one. */
final class Unbuilt {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(10);

    private Unbuilt() {}

    /** A plan outlives the building of its view, so only the present schema can tell. */
    static boolean isStill(Table table, Context context) {
        return table.isUnbuilt()
                && context.cluster()
                        .metadata()
                        .schema()
                        .keyspace(table.keyspace())
                        .flatMap(keyspace -> keyspace.table(table.name()))
                        .filter(now -> now.id().equals(table.id()) && now.isUnbuilt())
                        .isPresent();
    }

    /** Completes on the request's loop, also if the view is gone. */
    static CompletableFuture<Void> await(Table view, Execution execution) {
        Context context = execution.context();
        long deadline = context.clock().nanos() + PATIENCE.toNanos();
        return Futures.repeat(context.loop(), () -> {
            boolean building = isStill(view, context);
            if (building && context.clock().nanos() - deadline > 0) {
                throw new CqlException.ReadTimeout(
                        "The materialized view %s is still being built. It can be read once system.built_views lists it."
                                .formatted(view.qualifiedName()),
                        new CqlException.Shortfall(execution.options().consistency(), 1, 0),
                        false);
            }
            return building ? Futures.after(PAUSE, context.loop()).thenApply(_ -> true) : completedFuture(false);
        });
    }
}
