package dev.ringfort.cql.read;

import dev.ringfort.core.data.Slice;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.Target;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the pages of a read's scopes in turn. It asks for the next few partitions of an IN ahead of time, so that
 * their round trips overlap. For one thread.
 */
final class Pages {
    private static final int AHEAD = 8;

    private final SelectPlan plan;
    private final Execution execution;
    private final List<Scope> scopes;
    private final List<Slice> slices;

    /** The first pages of the scopes that follow the current one, by their index. */
    private final Map<Integer, CompletableFuture<Page>> ahead;

    private int current;
    private int askedUpTo;
    private @Nullable Position after;

    Pages(SelectPlan plan, Execution execution) {
        this.plan = plan;
        this.execution = execution;
        List<Scope> named = plan.where().scopes(execution);
        slices = plan.where().slices(execution);
        scopes = slices.isEmpty() ? List.of() : named;
        ahead = scopes.size() > 1 ? new HashMap<>() : Map.of();
    }

    boolean hasMore() {
        return current < scopes.size();
    }

    boolean isAtLastScope() {
        return current == scopes.size() - 1;
    }

    /** Where the next page starts, unless that is the start of a scope. */
    @Nullable
    Position position() {
        return after;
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
        boolean finished = position == null
                || (scopes.get(current) instanceof Scope.Key
                        && position.cut().equals(plan.direction().finish()));
        after = finished ? null : position;
        current += finished ? 1 : 0;
    }

    CompletableFuture<Page> next(int wantedRows) {
        CompletableFuture<Page> page = ahead.isEmpty() ? null : ahead.remove(current);
        if (page == null) {
            page = read(current, after, wantedRows);
        }
        askedUpTo = Math.max(askedUpTo, current);
        while (askedUpTo < Math.min(current + AHEAD, scopes.size() - 1)) {
            askedUpTo++;
            ahead.put(askedUpTo, read(askedUpTo, null, wantedRows));
        }
        return page;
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
