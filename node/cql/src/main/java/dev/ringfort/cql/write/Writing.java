package dev.ringfort.cql.write;

import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.Plan;
import java.util.concurrent.CompletableFuture;

/** A plan that writes, alone or as part of a batch. */
public interface Writing extends Plan {
    /**
     * Adds the statement's writes to those of its request.
     *
     * @param timestamp for those that name none
     */
    void addTo(Writes writes, Execution execution, long timestamp);

    @Override
    default CompletableFuture<Result> run(Execution execution) {
        var writes = new Writes(execution);
        addTo(writes, execution, writes.timestamp());
        return writes.send();
    }
}
