package dev.ringfort.cql.read;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.ReadBudget;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One run of a SELECT: it reads pages until the answer is full or there are no more. Each page after the first is asked
 * for in a task of its own, so the loop stays fair and the stack flat. What it holds meanwhile counts against the
 * {@link ReadBudget}. Only its loop touches it.
 */
final class Scan {
    /** A filter passes an unknown share of the rows, so it is not worth asking for fewer than this. */
    private static final int LEAST_WANTED_TO_FILTER = 1024;

    /** Well within drivers' timeouts. After so long a paged answer ends with what it has, even if that is nothing. */
    private static final long PATIENCE_NANOS = 1_000_000_000;

    private final SelectPlan plan;
    private final Execution execution;
    private final Quota quota;
    private final Answer answer;
    private final Pages pages;
    private final @Nullable Predicate<CurrentRow> filter;

    private final CompletableFuture<Result> result = new CompletableFuture<>();
    private @Nullable PartitionKey partition;
    private long taken;
    private long takenInPage;
    private long takenInPartition;
    private int pagesRead;
    private long deadline;
    private long held;

    Scan(SelectPlan plan, Execution execution, Quota quota, Answer answer) {
        this.plan = plan;
        this.execution = execution;
        this.quota = quota;
        this.answer = answer;
        pages = new Pages(plan, execution);
        filter = plan.where().filter(execution);
    }

    CompletableFuture<Result> start(@Nullable PagingState state) {
        if (state != null) {
            if (!state.table().equals(table())) {
                throw new CqlException.Invalid(
                        "The paging state belongs to another table, or to one that was dropped.");
            }
            partition = state.position().key();
            taken = state.taken();
            takenInPartition = state.takenInPartition();
            pages.seek(pastFullPartition(state.position()));
        }
        if (!pages.hasMore() || taken >= quota.total()) {
            finish(null);
        } else if (tryHold(pages.held())) {
            fetch();
        } else {
            fail(overloaded());
        }
        return result;
    }

    private void fetch() {
        try {
            CompletableFuture<Page> page = pages.next(wantedRows());
            if (page.state() == Future.State.SUCCESS) {
                receive(page.resultNow());
            } else {
                Futures.then(page, this::receive, this::fail);
            }
        } catch (RuntimeException failure) {
            fail(failure);
        }
    }

    private int wantedRows() {
        long wanted = Math.min(quota.total() - taken, quota.page() - takenInPage);
        if (plan.where().namesPartitions()) {
            wanted = Math.min(wanted, quota.perPartition());
        }
        return Math.clamp(wanted, filter == null ? 1 : LEAST_WANTED_TO_FILTER, Integer.MAX_VALUE);
    }

    private void receive(Page page) {
        try {
            if (takeRows(page)) {
                return;
            }
            pages.advance(page.end() == null ? null : pastFullPartition(page.end()));
            if (pages.hasMore()) {
                waitOrStop();
            } else {
                finish(null);
            }
        } catch (RuntimeException failure) {
            fail(failure);
        }
    }

    private void waitOrStop() {
        partition = partition == null ? null : Detached.key(partition);
        if (quota.isPaged() && isOutOfPatience()) {
            finish(pages.position());
        } else if (tryHold(pages.held() + answer.shrink())) {
            execution.context().loop().execute(this::fetch);
        } else if (quota.isPaged()) {
            finish(pages.position());
        } else {
            fail(overloaded());
        }
    }

    private boolean tryHold(long bytes) {
        long counted = bytes <= ReadBudget.UNCOUNTED ? 0 : bytes;
        if (counted != held && !execution.context().readBudget().tryResize(held, counted)) {
            return false;
        }
        held = counted;
        return true;
    }

    private static CqlException overloaded() {
        return new CqlException.Overloaded(
                "This node has no memory left for reads that are under way. Try again, with paging turned on or with fewer large reads at once.");
    }

    /** Returns whether the answer filled up, and so was finished. */
    private boolean takeRows(Page page) {
        var row = new CurrentRow(plan.target().layout(), execution.now());
        Cursor<Partition> partitions = page.data().partitions();
        for (Partition next = partitions.next(); next != null; next = partitions.next()) {
            Clustering cut = takeRows(next, row, page.end());
            if (cut != null) {
                boolean nothingLeft = taken == quota.total()
                        || (pages.isLast(page.end()) && next.entries().next() == null && partitions.next() == null);
                finish(nothingLeft ? null : new Position(next.key(), cut));
                return true;
            }
        }
        return false;
    }

    /** Returns the cut at which the answer filled up, if it did. */
    private @Nullable Clustering takeRows(Partition next, CurrentRow row, @Nullable Position pageEnd) {
        if (!next.key().equals(partition)) {
            partition = next.key();
            takenInPartition = 0;
        }
        row.enter(next);
        Cursor<Entry> entries = next.entries();
        for (Entry entry = entries.next(); entry != null && !isPartitionFull(); entry = entries.next()) {
            if (entry instanceof Row stored && row.moveTo(stored) && takeAndTellIfFull(row)) {
                return plan.direction().past(stored.place());
            }
        }
        if (takenInPartition == 0
                && plan.showsStaticsAlone()
                && endsBefore(pageEnd)
                && row.moveToStatics()
                && takeAndTellIfFull(row)) {
            return plan.direction().finish();
        }
        return null;
    }

    /** Whether the page holds all that is left of the current partition. */
    private boolean endsBefore(@Nullable Position pageEnd) {
        return pageEnd == null || !pageEnd.key().equals(partition) || pages.finishesPartition(pageEnd);
    }

    private boolean takeAndTellIfFull(CurrentRow row) {
        if (filter != null && !filter.test(row)) {
            return false;
        }
        answer.add(row);
        taken++;
        takenInPage++;
        takenInPartition++;
        return taken == quota.total()
                || takenInPage == quota.page()
                || (quota.isPaged() && answer.size() >= Limits.PAGE_BYTES);
    }

    private boolean isPartitionFull() {
        return takenInPartition >= quota.perPartition();
    }

    private Position pastFullPartition(Position position) {
        return isPartitionFull() && position.key().equals(partition)
                ? new Position(position.key(), plan.direction().finish())
                : position;
    }

    /** The clock is first read here, which spares the reads that need only one page. */
    private boolean isOutOfPatience() {
        long now = execution.context().clock().nanos();
        if (pagesRead++ == 0) {
            deadline = now + PATIENCE_NANOS;
        }
        return now - deadline > 0;
    }

    private void finish(@Nullable Position next) {
        Bytes state = next == null
                ? null
                : new PagingState(table(), next, taken, next.key().equals(partition) ? takenInPartition : 0).toBytes();
        Result rows = answer.finish(state);
        release();
        result.complete(rows);
    }

    private void fail(Throwable thrown) {
        release();
        result.completeExceptionally(execution.readFailure(thrown));
    }

    private void release() {
        pages.close();
        if (held > 0) {
            execution.context().readBudget().release(held);
            held = 0;
        }
    }

    private TableId table() {
        return plan.target().layout().table().id();
    }
}
