package dev.ringfort.cql.read;

import dev.ringfort.core.data.Slice;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.index.Criterion;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Scope;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.plan.Execution;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Fetches the pages of a read in turn. For one thread. */
sealed interface Pages permits ScopePages, IndexPages {
    /** For an answer of about so many rows. */
    static Pages of(SelectPlan plan, Execution execution, long rows) {
        List<Scope> scopes = plan.where().scopes(execution);
        if (execution.readsSerially()
                && plan.target().system() == null
                && (scopes.size() > 1 || !plan.where().namesPartitions())) {
            throw new CqlException.Invalid(
                    "A read at " + execution.options().consistency() + " must name one partition.");
        }
        List<Slice> slices = plan.where().slices(execution);
        List<Criterion> criteria = plan.where().criteria(execution);
        if (slices.isEmpty() || criteria == null) {
            return new ScopePages(plan, execution, List.of(), slices);
        }
        return !criteria.isEmpty() && !scopes.isEmpty() && scopes.getFirst() instanceof Scope.Range(TokenRange tokens)
                ? new IndexPages(plan, execution, tokens, slices, criteria, rows)
                : new ScopePages(plan, execution, scopes, slices);
    }

    /** The bytes of keys and slices that it holds. */
    long held();

    boolean hasMore();

    /** Whether the last page, if it ends so, is the last of all. */
    boolean isLast(@Nullable Position end);

    /** Whether a reader at the position has left the last slice of its partition. */
    boolean finishesPartition(Position position);

    /** Where the next page starts. Only for a read that has had a page and {@link #hasMore}. */
    Position position();

    /** Goes to where an earlier request stopped. */
    void seek(Position position);

    /** Goes on from a position in the last page, or past all that it was asked for if there is none. */
    void advance(@Nullable Position position);

    CompletableFuture<Page> next(int wantedRows);

    void close();
}
