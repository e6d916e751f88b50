package dev.ringfort.cql.plan;

import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.ResultMetadata;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A compiled statement. Safe on any thread. */
public interface Plan {
    /** Runs on the execution's loop, and completes there. It throws if it fails before anything was sent. */
    CompletableFuture<Result> run(Execution execution);

    default ResultMetadata resultMetadata() {
        return ResultMetadata.NONE;
    }

    /** See {@link Result.Prepared}. */
    default List<Integer> partitionKeyMarkers() {
        return List.of();
    }
}
