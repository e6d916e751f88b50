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
 * @param grouping null if it has neither GROUP BY nor aggregates
 * @param distinct whether it uses one row of each partition
 * @param sortsPartitions whether ORDER BY applies to the rows of several partitions together
 * @param showsStaticsAlone whether a partition with static values and no rows counts as a row
 * @param warning for the client, with the first page of every answer
 */
record SelectPlan(
        Target target,
        Selection selection,
        Where where,
        @Nullable Grouping grouping,
        Order order,
        @Nullable Expression limit,
        @Nullable Expression perPartitionLimit,
        boolean distinct,
        boolean sortsPartitions,
        boolean showsStaticsAlone,
        @Nullable String warning)
        implements Plan {

    Direction direction() {
        return order.direction();
    }

    @Override
    public CompletableFuture<Result> run(Execution execution) {
        Options options = execution.options();
        long total = limit(limit, "LIMIT", execution);
        long perPartition = distinct ? 1 : limit(perPartitionLimit, "PER PARTITION LIMIT", execution);
        var pages = Pages.of(this, execution, options.pageSize() > 0 ? Math.min(total, options.pageSize()) : total);
        if (sortsPartitions && options.pageSize() > 0 && (grouping != null || pages.hasMore())) {
            throw new CqlException.Invalid(
                    "A query with both ORDER BY and IN on the partition key cannot be paged. Turn paging off for it, or sort in the client.");
        }
        Bytes given = options.pagingState();
        PagingState state = given == null || given.isEmpty() ? null : PagingState.of(given);
        if (warning != null && state == null) {
            execution.warn(warning);
        }
        if (grouping != null && grouping.spansPartitions()) {
            var everything = new Tally(Tally.ANY_NUMBER, perPartition, Tally.ANY_NUMBER);
            return scan(execution, pages, everything, new Answer.Listed(selection))
                    .start(null);
        }
        if (sortsPartitions) {
            var firstOfEach = new Tally(Tally.ANY_NUMBER, Math.min(perPartition, total), Tally.ANY_NUMBER);
            return scan(execution, pages, firstOfEach, new Answer.Sorted(this, Math.clamp(total, 1, Integer.MAX_VALUE)))
                    .start(null);
        }
        var tally = new Tally(total, perPartition, options.pageSize() > 0 ? options.pageSize() : Tally.ANY_NUMBER);
        return scan(execution, pages, tally, new Answer.Listed(selection)).start(state);
    }

    private Scan scan(Execution execution, Pages pages, Tally tally, Answer answer) {
        return new Scan(execution, pages, new Intake(this, execution, tally, answer));
    }

    private static long limit(@Nullable Expression limit, String name, Execution execution) {
        long rows = limit == null ? Tally.ANY_NUMBER : limit.number(execution, name, Tally.ANY_NUMBER);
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
