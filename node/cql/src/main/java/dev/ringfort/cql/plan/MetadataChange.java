package dev.ringfort.cql.plan;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MetadataUnavailableException;
import dev.ringfort.cluster.metadata.MoveRefusedException;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.core.port.Futures;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Level;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** Runs a statement's change through the metadata log. */
public final class MetadataChange {
    private MetadataChange() {}

    /** Completes on the context's loop, with whether anything changed. See {@link Cluster#change}. */
    public static CompletableFuture<Boolean> run(Context context, UnaryOperator<Metadata> change) {
        var outcome = new CompletableFuture<Boolean>();
        Futures.then(
                context.cluster().change(change),
                changed -> context.loop().execute(() -> outcome.complete(changed)),
                thrown -> context.loop()
                        .execute(() -> outcome.completeExceptionally(translate(thrown, context.cluster()))));
        return outcome;
    }

    /** Without a quorum the outcome is unknown, which to a driver is a timeout. */
    private static Throwable translate(Throwable thrown, Cluster cluster) {
        String message = String.valueOf(thrown.getMessage());
        return switch (thrown) {
            case MoveRefusedException _ -> new CqlException.Config(message);
            case MetadataUnavailableException _ ->
                new CqlException.WriteTimeout(
                        message,
                        new CqlException.Shortfall(
                                Level.QUORUM, cluster.voters().size() / 2 + 1, 0),
                        CqlException.WriteType.SIMPLE);
            default -> thrown;
        };
    }
}
