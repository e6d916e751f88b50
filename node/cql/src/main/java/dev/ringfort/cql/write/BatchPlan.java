package dev.ringfort.cql.write;

import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.plan.Execution;
import java.util.List;

/** A compiled BEGIN BATCH. */
record BatchPlan(Batch.Kind kind, List<Writing> statements, Attributes attributes) implements Writing {
    @Override
    public void addTo(Writes writes, Execution execution, long timestamp) {
        writes.demands().markBatch(kind);
        writes.demands().note(attributes, execution);
        long shared = attributes.timestamp(execution, timestamp);
        for (Writing statement : statements) {
            statement.addTo(writes, execution, shared);
        }
    }

    /** The first statement's, which sends a batch on one partition to one of its replicas. */
    @Override
    public List<Integer> partitionKeyMarkers() {
        return statements.isEmpty() ? List.of() : statements.getFirst().partitionKeyMarkers();
    }
}
