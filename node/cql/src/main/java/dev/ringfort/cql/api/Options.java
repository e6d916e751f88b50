package dev.ringfort.cql.api;

import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.core.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a QUERY, EXECUTE or BATCH.
 *
 * @param values {@link Values#NONE} for a batch, whose statements bring their own
 * @param pageSize the most rows in an answer; zero or less for no paging
 * @param timestamp for writes that name none, in microseconds, or {@link #ABSENT} for the server's clock
 * @param keyspace overrides the session's keyspace for this request
 * @param nowInSeconds overrides the server's clock for expiry, or {@link #ABSENT}
 * @param warnings where the request's warnings go
 * @param queryConsistency from the custom payload
 * @param onlooker who is told what the request turns out to be
 */
public record Options(
        Level consistency,
        Values values,
        int pageSize,
        @Nullable Bytes pagingState,
        Level serialConsistency,
        long timestamp,
        @Nullable String keyspace,
        long nowInSeconds,
        Warnings warnings,
        Idempotency idempotency,
        @Nullable QueryConsistency queryConsistency,
        Onlooker onlooker) {
    public static final long ABSENT = Long.MIN_VALUE;

    public static Options of(Level consistency, Values values) {
        return new Options(
                consistency,
                values,
                0,
                null,
                Level.SERIAL,
                ABSENT,
                null,
                ABSENT,
                Warnings.IGNORED,
                Idempotency.NONE,
                null,
                Onlooker.NOBODY);
    }

    public Options paged(int rows, @Nullable Bytes state) {
        return new Options(
                consistency,
                values,
                rows,
                state,
                serialConsistency,
                timestamp,
                keyspace,
                nowInSeconds,
                warnings,
                idempotency,
                queryConsistency,
                onlooker);
    }

    public Options warningTo(Warnings listener) {
        return new Options(
                consistency,
                values,
                pageSize,
                pagingState,
                serialConsistency,
                timestamp,
                keyspace,
                nowInSeconds,
                listener,
                idempotency,
                queryConsistency,
                onlooker);
    }
}
