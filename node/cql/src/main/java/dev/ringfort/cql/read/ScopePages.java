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
final class ScopePages implements Pages {
    /** Roughly what a key or a slice takes on the heap beside its bytes. */
    private static final int OVERHEAD = 128;

    private final SelectPlan plan;
    private final Execution execution;
    private final List<Scope> scopes;
    private final List<Slice> slices;
    private final long held;
    private final ReadAhead ahead;
    private int current;
    private @Nullable Position after;

    ScopePages(SelectPlan plan, Execution execution, List<Scope> scopes, List<Slice> slices) {
        this.plan = plan;
        this.execution = execution;
        this.scopes = scopes;
        this.slices = slices;
        ahead = new ReadAhead(execution.context().readBudget(), scopes.size());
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

    /** IN relations can multiply out to far more than the request had. */
    @Override
    public long held() {
        return held;
    }

    @Override
    public boolean hasMore() {
        return current < scopes.size();
    }

    @Override
    public boolean isLast(@Nullable Position end) {
        return current == scopes.size() - 1 && finishesScope(end);
    }

    @Override
    public boolean finishesPartition(Position position) {
        Direction direction = plan.direction();
        Slice last = direction == Direction.FORWARD ? slices.getLast() : slices.getFirst();
        return direction.compare(position.cut(), last.exit(direction)) >= 0;
    }

    private boolean finishesScope(@Nullable Position end) {
        return end == null || (scopes.get(current) instanceof Scope.Key && finishesPartition(end));
    }

    @Override
    public Position position() {
        return after != null
                ? after
                : new Position(
                        ((Scope.Key) scopes.get(current - 1)).key(),
                        plan.direction().finish());
    }

    @Override
    public void seek(Position position) {
        while (hasMore() && !scopes.get(current).contains(position.key())) {
            current++;
        }
        if (!hasMore()) {
            throw new CqlException.Invalid("The paging state belongs to a query for other partitions.");
        }
        advance(position);
    }

    @Override
    public void advance(@Nullable Position position) {
        if (position == null || finishesScope(position)) {
            after = null;
            current++;
        } else {
            after = new Position(Detached.key(position.key()), Detached.place(position.cut()));
        }
    }

    @Override
    public CompletableFuture<Page> next(int wantedRows) {
        return ahead.page(current, scope -> read(scope, scope == current ? after : null, wantedRows));
    }

    @Override
    public void close() {
        ahead.close();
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
