package dev.ringfort.cql.plan;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.Coordinator;
import dev.ringfort.cluster.transaction.Look;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.cql.layout.Layout;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A table that a statement names.
 *
 * @param system reads a system table, which answers at any consistency level; null for a user's table
 */
public record Target(Layout layout, @Nullable SystemSource system) {
    /** Where the rows of a system table come from. */
    @FunctionalInterface
    public interface SystemSource {
        CompletableFuture<Page> read(Query query, Coordinator coordinator);
    }

    public CompletableFuture<Page> read(Query query, Execution execution) {
        return Unbuilt.isStill(layout.table(), execution.context())
                ? Unbuilt.await(layout.table(), execution).thenCompose(_ -> readNow(query, execution))
                : readNow(query, execution);
    }

    private CompletableFuture<Page> readNow(Query query, Execution execution) {
        Coordinator coordinator = execution.context().coordinator();
        if (system == null && execution.readsSerially()) {
            Consistency serial = execution.serialConsistency();
            return coordinator.transact(Look.at(query), null, serial, serial).thenApply(Look::pageOf);
        }
        return system == null ? coordinator.read(query, execution.readConsistency()) : system.read(query, coordinator);
    }
}
