package dev.ringfort.cql.read;

import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.Target;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Fetches the pages of a read's scopes in turn. For one thread. */
final class Pages {
    /** Roughly what a key or a slice takes on the heap beside its bytes. */
    private static final int OVERHEAD = 128;

    private final SelectPlan plan;
    private final Execution execution;
    private final List<Scope> scopes;
    private final List<Slice> slices;
    private final long held;
    private @Nullable ReadAhead ahead;
    private int current;
    private @Nullable Position after;

    Pages(SelectPlan plan, Execution execution) {
        this.plan = plan;
        this.execution = execution;
        List<Scope> named = plan.where().scopes(execution);
        if (execution.readsSerially()
                && plan.target().system() == null
                && (named.size() > 1 || !plan.where().namesPartitions())) {
            throw new CqlException.Invalid(
                    "A read at " + execution.options().consistency() + " must name one partition.");
        }
        slices = plan.where().slices(execution);
        scopes = slices.isEmpty() ? List.of() : named;
        held = scopes.size() <= 1 && slices.size() <= 1 ? 0 : sizeOf(scopes, slices);
    }

    private static long sizeOf(List<Scope> scopes, List<Slice> slices) {
        long size = (long) OVERHEAD * (scopes.size() + slices.size());
        for (Scope scope : scopes) {
            size += scope instanceof Scope.Key(PartitionKey key) ? key.bytes().length() : 0;
        }
        for (Slice slice : slices) {
            size += slice.start().bytes().length() + slice.end().bytes().length();
        }
        return size;
    }

    /** The bytes of keys and slices, which IN relations can multiply out to far more than the request had. */
    long held() {
        return held;
    }

    boolean hasMore() {
        return current < scopes.size();
    }

    /** Whether a page of the current scope that ends so is the last of all. */
    boolean isLast(@Nullable Position end) {
        return current == scopes.size() - 1 && finishesScope(end);
    }

    /** Whether a reader at the position has left the last slice of its partition. */
    boolean finishesPartition(Position position) {
        Direction direction = plan.direction();
        Slice last = direction == Direction.FORWARD ? slices.getLast() : slices.getFirst();
        return direction.compare(position.cut(), last.exit(direction)) >= 0;
    }

    private boolean finishesScope(@Nullable Position end) {
        return end == null || (scopes.get(current) instanceof Scope.Key && finishesPartition(end));
    }

    /** Where the next page starts. Only for a read that has had a page and {@link #hasMore}. */
    Position position() {
        return after != null
                ? after
                : new Position(
                        ((Scope.Key) scopes.get(current - 1)).key(),
                        plan.direction().finish());
    }

    /** Goes to where an earlier request stopped. */
    void seek(Position position) {
        while (hasMore() && !scopes.get(current).contains(position.key())) {
            current++;
        }
        if (!hasMore()) {
            throw new CqlException.Invalid("The paging state belongs to a query for other partitions.");
        }
        advance(position);
    }

    /** Goes on from a position in the current scope, or to the next scope if there is none. */
    void advance(@Nullable Position position) {
        if (position == null || finishesScope(position)) {
            after = null;
            current++;
        } else {
            after = new Position(Detached.key(position.key()), Detached.place(position.cut()));
        }
    }

    CompletableFuture<Page> next(int wantedRows) {
        CompletableFuture<Page> page = ahead == null ? null : ahead.take(current);
        if (page == null) {
            page = read(current, after, wantedRows);
        }
        if (current < scopes.size() - 1 && !page.isDone()) {
            if (ahead == null) {
                ahead = new ReadAhead(execution.context().readBudget(), scopes.size());
            }
            ahead.extend(current, scope -> read(scope, null, wantedRows));
        }
        return page;
    }

    void close() {
        if (ahead != null) {
            ahead.close();
        }
    }

    private CompletableFuture<Page> read(int scope, @Nullable Position start, int wantedRows) {
        Target target = plan.target();
        return target.read(
                new Query(
                        target.layout().table().id(),
                        scopes.get(scope),
                        slices,
                        plan.direction(),
                        start,
                        wantedRows,
                        execution.now()),
                execution);
    }
}
