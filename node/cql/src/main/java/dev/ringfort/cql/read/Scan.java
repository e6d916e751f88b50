package dev.ringfort.cql.read;

import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.ReadBudget;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One run of a SELECT: it reads pages until the answer is full or there are no more. Each page after the first is asked
 * for in a task of its own, so the loop stays fair and the stack flat. What it holds meanwhile counts against the
 * {@link ReadBudget}. Only its loop touches it.
 */
final class Scan {
    /** Well within drivers' timeouts. After so long a paged answer ends with what it has, even if that is nothing. */
    private static final long PATIENCE_NANOS = 1_000_000_000;

    private final Execution execution;
    private final Pages pages;
    private final Intake intake;
    private final CompletableFuture<Result> result = new CompletableFuture<>();
    private int pagesRead;
    private long deadline;
    private long held;

    Scan(Execution execution, Pages pages, Intake intake) {
        this.execution = execution;
        this.pages = pages;
        this.intake = intake;
    }

    CompletableFuture<Result> start(@Nullable PagingState state) {
        if (state != null) {
            pages.seek(intake.resume(state));
        }
        if (!pages.hasMore() || intake.hasAll()) {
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
            CompletableFuture<Page> page = pages.next(intake.wantedRows());
            if (page.state() == Future.State.SUCCESS) {
                receive(page.resultNow());
            } else {
                Futures.then(page, this::receive, this::fail);
            }
        } catch (RuntimeException failure) {
            fail(failure);
        }
    }

    private void receive(Page page) {
        try {
            if (takeRows(page)) {
                return;
            }
            pages.advance(page.end() == null ? null : intake.pastUnwanted(page.end()));
            if (pages.hasMore()) {
                waitOrStop();
            } else {
                finish(null);
            }
        } catch (RuntimeException failure) {
            fail(failure);
        }
    }

    /** Returns whether the answer filled up, and so was finished. */
    private boolean takeRows(Page page) {
        CurrentRow row = intake.newRow(page);
        Position end = page.end();
        Cursor<Partition> partitions = page.data().partitions();
        for (Partition next = partitions.next(); next != null; next = partitions.next()) {
            boolean toItsEnd = end == null || !end.key().equals(next.key()) || pages.finishesPartition(end);
            Position full = intake.take(next, row, toItsEnd);
            if (full != null) {
                boolean nothingLeft = intake.hasAll()
                        || (!intake.looksAhead()
                                && pages.isLast(end)
                                && next.entries().next() == null
                                && partitions.next() == null);
                finish(nothingLeft ? null : full);
                return true;
            }
        }
        return false;
    }

    private void waitOrStop() {
        boolean mayStop = intake.mayStopEarly();
        if (!(mayStop && isOutOfPatience()) && tryHold(pages.held() + intake.endPage())) {
            execution.context().loop().execute(this::fetch);
        } else if (mayStop) {
            finish(intake.stopEarly(pages.position()));
        } else {
            fail(overloaded());
        }
    }

    /** The clock is first read here, which spares the reads that need only one page. */
    private boolean isOutOfPatience() {
        long now = execution.context().clock().nanos();
        if (pagesRead++ == 0) {
            deadline = now + PATIENCE_NANOS;
        }
        return now - deadline > 0;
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

    private void finish(@Nullable Position next) {
        Result rows = intake.finish(next);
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
}
