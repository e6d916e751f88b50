package dev.ringfort.cql.write;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.transaction.Claim;
import dev.ringfort.cluster.transaction.Increments;
import dev.ringfort.cluster.transaction.Snapshot;
import dev.ringfort.cluster.transaction.Transaction;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.condition.Conditions;
import dev.ringfort.cql.condition.Verdict;
import dev.ringfort.cql.plan.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A request with conditions or an idempotency key, as a transaction. Its statements run again for each ballot, since their
 * timestamp, and the lists that they change, are known only then. For one thread.
 */
final class SerialWrite implements Transaction {
    private final WriteRun request;
    private final Demands demands;
    private final Demands.Place place;

    /** What it does if it changes counters, which is the same for every ballot. */
    private final @Nullable Transaction increments;

    /** @param survey a first run of the statements */
    SerialWrite(WriteRun request, Writes survey) {
        this.request = request;
        demands = survey.demands();
        place = requireNonNull(demands.place());
        List<Update> updates = updatesOf(survey);
        increments = demands.counts() && !updates.isEmpty()
                ? new Increments(updates.getFirst(), request.execution().now())
                : null;
    }

    CompletableFuture<Result> run(@Nullable Claim claim, Consistency level) {
        Execution execution = request.execution();
        var result = new CompletableFuture<Result>();
        Futures.then(
                execution
                        .context()
                        .coordinator()
                        .transact(increments == null ? this : increments, claim, execution.serialConsistency(), level)
                        .thenApply(outcome -> demands.conditions() == null
                                ? Result.DONE
                                : new Verdict(outcome).asResult(place.table())),
                result::complete,
                thrown -> result.completeExceptionally(execution.writeFailure(thrown, CqlException.WriteType.CAS)));
        return result;
    }

    @Override
    public TableId table() {
        return place.table().id();
    }

    @Override
    public PartitionKey key() {
        return place.key();
    }

    @Override
    public List<Query> reads() {
        Conditions conditions = demands.conditions();
        return conditions == null ? List.of() : List.of(conditions.query(key()));
    }

    @Override
    public CompletableFuture<Decision> decide(Occasion occasion) {
        Conditions conditions = demands.conditions();
        if (conditions == null) {
            return write(occasion, Bytes.EMPTY);
        }
        return conditions
                .judge(key(), bounded(occasion.snapshot()), demands.batch() != null)
                .thenCompose(verdict -> verdict.isApplied()
                        ? write(occasion, verdict.bytes())
                        : completedFuture(Decision.only(verdict.bytes())));
    }

    private CompletableFuture<Decision> write(Occasion occasion, Bytes outcome) {
        Writes writes = request.gather(new Writes(request.execution(), occasion.timestamp(), demands));
        return writes.readLists(occasion.snapshot()).thenApply(_ -> new Decision(outcome, updatesOf(writes)));
    }

    /** The rows that conditions name are held together. */
    private Snapshot bounded(Snapshot snapshot) {
        var bytes = new AtomicLong();
        long limit = request.execution().context().readBudget().largestAnswer();
        return query -> snapshot.read(query).thenApply(page -> {
            if (query.wantedRows() > 1 && bytes.addAndGet(page.data().bytes().length()) > limit) {
                throw new CqlException.Invalid(
                        "The conditions name rows of more than the limit of " + limit + " bytes. Test fewer at once.");
            }
            return page;
        });
    }

    private static List<Update> updatesOf(Writes writes) {
        List<Update> updates = new ArrayList<>(1);
        for (Mutation mutation : writes.mutations()) {
            updates.addAll(mutation.updates());
        }
        return updates;
    }
}
