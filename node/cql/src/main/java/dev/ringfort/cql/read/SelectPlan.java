package dev.ringfort.cql.read;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Direction;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.ResultMetadata;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.plan.Target;
import dev.ringfort.cql.where.Where;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A compiled SELECT.
 *
 * @param distinct whether it gives one row for each partition
 * @param sortsPartitions whether ORDER BY applies to the rows of several partitions together
 * @param showsStaticsAlone whether a partition with static values and no rows counts as a row
 */
record SelectPlan(
        Target target,
        Selection selection,
        Where where,
        Direction direction,
        @Nullable Expression limit,
        @Nullable Expression perPartitionLimit,
        boolean distinct,
        boolean sortsPartitions,
        boolean showsStaticsAlone)
        implements Plan {

    @Override
    public CompletableFuture<Result> run(Execution execution) {
        Options options = execution.options();
        long total = limit(limit, "LIMIT", execution);
        long perPartition = distinct ? 1 : limit(perPartitionLimit, "PER PARTITION LIMIT", execution);
        if (selection.counts()) {
            var everything = new Quota(Quota.ANY_NUMBER, perPartition, Quota.ANY_NUMBER);
            return new Scan(this, execution, everything, new Answer.Counted(selection, execution)).start(null);
        }
        if (sortsPartitions) {
            if (options.pageSize() > 0) {
                throw new CqlException.Invalid(
                        "A query with both ORDER BY and IN on the partition key cannot be paged. Turn paging off for it, or sort in the client.");
            }
            int rows = (int) Math.min(total, Integer.MAX_VALUE);
            var firstOfEach = new Quota(Quota.ANY_NUMBER, Math.min(perPartition, rows), Quota.ANY_NUMBER);
            return new Scan(this, execution, firstOfEach, new Answer.Sorted(selection, execution, direction, rows))
                    .start(null);
        }
        var quota = new Quota(total, perPartition, options.pageSize() > 0 ? options.pageSize() : Quota.ANY_NUMBER);
        Bytes state = options.pagingState();
        return new Scan(this, execution, quota, new Answer.Listed(selection, execution))
                .start(state == null || state.isEmpty() ? null : PagingState.of(state));
    }

    private static long limit(@Nullable Expression limit, String name, Execution execution) {
        long rows = limit == null ? Quota.ANY_NUMBER : limit.number(execution, name, Quota.ANY_NUMBER);
        if (rows <= 0) {
            throw new CqlException.Invalid(name + " must be greater than zero.");
        }
        return rows;
    }

    @Override
    public ResultMetadata resultMetadata() {
        return selection.metadata();
    }

    @Override
    public List<Integer> partitionKeyMarkers() {
        return where.partitionKeyMarkers();
    }
}
