package dev.ringfort.cql.read;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.index.Criterion;
import dev.ringfort.core.index.Hits;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.storage.fragment.Bisect;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The pages of a read by index. It asks the indexes for candidates, and then reads those as any other rows, partition by
 * partition. So replicas that differ are merged and repaired before the filter decides. For one thread.
 */
final class IndexPages implements Pages {
    private static final int FEWEST_HITS = 16;
    private static final int MOST_HITS = 4096;

    /** Several criteria thin each other out only as far as each has come. */
    private static final int FEWEST_HITS_TO_COMBINE = 256;

    /** Roughly what a candidate takes on the heap beside its bytes. */
    private static final int OVERHEAD = 192;

    private static final int MOST_JOINED = 16;
    private static final int LARGEST_JOINED = 4 << 10;

    /** The candidates in one partition. */
    private record Visit(PartitionKey key, List<Slice> slices) {}

    private final SelectPlan plan;
    private final Execution execution;
    private final TokenRange tokens;
    private final List<Slice> slices;
    private final List<Criterion> criteria;
    private final int mostJoined;
    private int wantedHits;
    private List<Visit> visits = List.of();
    private int current;
    private long held;
    private ReadAhead ahead;

    /** The first page of the next visit, if it was asked for and could not be joined. */
    private @Nullable CompletableFuture<Page> leftOver;

    /** All up to here has been dealt with. */
    private @Nullable Position reached;

    /** Where the last search ended; null if it left nothing. */
    private @Nullable Position searched;

    private boolean searchedAll;

    IndexPages(
            SelectPlan plan,
            Execution execution,
            TokenRange tokens,
            List<Slice> slices,
            List<Criterion> criteria,
            long rows) {
        this.plan = plan;
        this.execution = execution;
        this.tokens = tokens;
        this.slices = slices;
        this.criteria = criteria;
        mostJoined = Math.clamp(rows, 1, MOST_JOINED);
        ahead = new ReadAhead(execution.context().readBudget(), 0);
        wantedHits = Math.clamp(rows, criteria.size() > 1 ? FEWEST_HITS_TO_COMBINE : FEWEST_HITS, MOST_HITS);
    }

    @Override
    public long held() {
        return leftOver != null && leftOver.state() == Future.State.SUCCESS
                ? held + leftOver.resultNow().data().bytes().array().length
                : held;
    }

    @Override
    public boolean hasMore() {
        return current < visits.size() || !searchedAll;
    }

    @Override
    public boolean isLast(@Nullable Position end) {
        return searchedAll && current >= visits.size() - 1 && finishesVisit(end);
    }

    @Override
    public boolean finishesPartition(Position position) {
        return position.cut().compareTo(slices.getLast().end()) >= 0;
    }

    @Override
    public Position position() {
        return requireNonNull(reached);
    }

    @Override
    public void seek(Position position) {
        reached = position;
    }

    @Override
    public void advance(@Nullable Position position) {
        if (position != null) {
            reached = new Position(Detached.key(position.key()), Detached.place(position.cut()));
        }
        if (!finishesVisit(position)) {
            return;
        }
        if (++current < visits.size()) {
            reached = new Position(visits.get(current - 1).key(), Clustering.END);
        } else if (searched != null && (reached == null || reached.isBefore(searched, Direction.FORWARD))) {
            reached = searched;
        }
    }

    @Override
    public CompletableFuture<Page> next(int wantedRows) {
        if (current < visits.size()) {
            return visit(wantedRows);
        }
        var search =
                new Search(plan.target().layout().table().id(), TokenSet.of(tokens), criteria, reached, wantedHits);
        wantedHits = Math.min(2 * wantedHits, MOST_HITS);
        return execution
                .context()
                .coordinator()
                .search(search, execution.readConsistency())
                .thenCompose(hits -> {
                    take(hits);
                    return visits.isEmpty() ? completedFuture(Page.EMPTY) : visit(wantedRows);
                });
    }

    @Override
    public void close() {
        ahead.close();
        leftOver = null;
    }

    private boolean finishesVisit(@Nullable Position end) {
        return end == null
                || end.cut().compareTo(visits.get(current).slices().getLast().end()) >= 0;
    }

    private void take(Hits hits) {
        close();
        visits = new ArrayList<>();
        current = 0;
        held = 0;
        searched = hits.end();
        searchedAll = searched == null;
        for (Position hit : hits.found()) {
            held += OVERHEAD
                    + hit.key().bytes().length()
                    + 2L * hit.cut().bytes().length();
            if (hit.cut().equals(Clustering.END)) {
                visits.add(new Visit(Detached.key(hit.key()), slices));
            } else if (isWanted(hit.cut())) {
                if (visits.isEmpty() || !visits.getLast().key().equals(hit.key())) {
                    visits.add(new Visit(Detached.key(hit.key()), new ArrayList<>(1)));
                }
                visits.getLast().slices().add(Slice.of(hit.cut()));
            }
        }
        ahead = new ReadAhead(execution.context().readBudget(), visits.size());
    }

    private boolean isWanted(Clustering row) {
        int index = Bisect.first(0, slices.size(), i -> slices.get(i).end().compareTo(row) > 0);
        return index < slices.size() && slices.get(index).start().compareTo(row) < 0;
    }

    /** Small partitions that are at hand make one page. In a task each they would find the processor's caches cold. */
    private CompletableFuture<Page> visit(int wantedRows) {
        CompletableFuture<Page> first = leftOver != null ? leftOver : ask(current, wantedRows);
        leftOver = null;
        int last = Math.min(visits.size(), current + mostJoined) - 1;
        if (current == last || !isSmallAndWhole(first)) {
            return first;
        }
        var joined = new Encoder().raw(first.resultNow().data().bytes());
        while (current < last && leftOver == null) {
            CompletableFuture<Page> next = ask(current + 1, wantedRows);
            if (isSmallAndWhole(next)) {
                joined.raw(next.resultNow().data().bytes());
                current++;
            } else {
                leftOver = next;
            }
        }
        return completedFuture(new Page(new Chunk(joined.toBytes()), null));
    }

    private static boolean isSmallAndWhole(CompletableFuture<Page> page) {
        return page.state() == Future.State.SUCCESS
                && page.resultNow().end() == null
                && page.resultNow().data().bytes().length() <= LARGEST_JOINED;
    }

    private CompletableFuture<Page> ask(int visit, int wantedRows) {
        return ahead.page(visit, number -> read(visits.get(number), wantedRows));
    }

    private CompletableFuture<Page> read(Visit visit, int wantedRows) {
        Position after = reached != null && reached.key().equals(visit.key()) ? reached : null;
        return plan.target()
                .read(
                        new Query(
                                plan.target().layout().table().id(),
                                new Scope.Key(visit.key()),
                                visit.slices(),
                                Direction.FORWARD,
                                after,
                                wantedRows,
                                execution.now()),
                        execution);
    }
}
