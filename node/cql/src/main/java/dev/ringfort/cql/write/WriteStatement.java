package dev.ringfort.cql.write;

import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.Plan;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The plan of a statement that writes, which can also be part of a BATCH message. */
public record WriteStatement(String cql, Writing writing) implements Plan {
    @Override
    public CompletableFuture<Result> run(Execution execution) {
        return new WriteRun(null, execution, List.of(new WriteRun.Bound(this, execution))).run();
    }

    @Override
    public List<Integer> partitionKeyMarkers() {
        return writing.partitionKeyMarkers();
    }
}
