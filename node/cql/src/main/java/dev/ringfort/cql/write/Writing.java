package dev.ringfort.cql.write;

import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.plan.Execution;
import java.util.List;

/** A compiled write, or a batch of them. Safe on any thread. */
public interface Writing {
    /**
     * Adds the statement's writes to those of its request.
     *
     * @param timestamp for those that name none
     */
    void addTo(Writes writes, Execution execution, long timestamp);

    /** See {@link Result.Prepared}. */
    default List<Integer> partitionKeyMarkers() {
        return List.of();
    }
}
