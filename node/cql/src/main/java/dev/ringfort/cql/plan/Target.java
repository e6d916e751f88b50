package dev.ringfort.cql.plan;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.cql.layout.Layout;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A table that a statement names.
 *
 * @param local gives the whole of a system table, which this node answers for alone; null for a user's table
 */
public record Target(Layout layout, @Nullable Supplier<Chunk> local) {
    public CompletableFuture<Page> read(Query query, Execution execution) {
        return local == null
                ? execution.context().coordinator().read(query, execution.readConsistency())
                : completedFuture(query.answerFrom(local.get()));
    }
}
