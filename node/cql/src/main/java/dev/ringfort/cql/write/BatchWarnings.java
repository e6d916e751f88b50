package dev.ringfort.cql.write;

import dev.ringfort.core.request.Mutation;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.plan.Execution;
import java.util.List;

/** Tells a client about a batch that would be better as separate writes, from the sizes at which Cassandra does. */
final class BatchWarnings {
    private static final int LARGE_BYTES = 5 << 10;
    private static final int MANY_PARTITIONS = 10;

    private BatchWarnings() {}

    /** A batch on one partition is one write, and gets none. */
    static void give(Batch.Kind kind, List<Mutation> mutations, long bytes, Execution execution) {
        int partitions = mutations.size();
        if (partitions > 1 && bytes > LARGE_BYTES) {
            execution.warn(
                    "Batch of %d bytes over %d partitions exceeds the warning threshold of %d bytes. It waits for the slowest of them all; keep a batch to one partition where you can."
                            .formatted(bytes, partitions, LARGE_BYTES));
        }
        if (kind == Batch.Kind.UNLOGGED && partitions > MANY_PARTITIONS) {
            execution.warn(
                    "Unlogged batch covering %d partitions: it is not atomic, and one coordinator does all its work. Send the statements concurrently instead."
                            .formatted(partitions));
        }
    }
}
