package dev.ringfort.cql.api;

import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.core.bytes.Bytes;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The answer to a request. */
public sealed interface Result {
    Result DONE = new Done();

    /** The protocol's Void. */
    record Done() implements Result {}

    /**
     * One page of rows.
     *
     * @param data the rows' values one after another, each as the protocol's [bytes]
     * @param pagingState what to send for the next page, or null if this is the last
     */
    record Rows(
            ResultMetadata metadata,
            int count,
            Bytes data,
            @Nullable Bytes pagingState) implements Result {}

    /**
     * The rows of a weak read.
     *
     * @param cached whether they were read for an earlier request
     * @param age the time since that read began
     * @param node the host id of the one that has them in its cache
     */
    record WeakRows(Rows rows, QueryConsistency consistency, boolean cached, Duration age, UUID node)
            implements Result {}

    record SetKeyspace(String keyspace) implements Result {}

    /**
     * A statement that is ready to be executed.
     *
     * @param partitionKeyIndexes for each column of the partition key, its marker; empty unless markers give them all
     */
    record Prepared(Bytes id, List<ColumnSpec> markers, List<Integer> partitionKeyIndexes, ResultMetadata result)
            implements Result {}

    record SchemaChanged(SchemaChange change) implements Result {}
}
