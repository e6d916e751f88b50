package dev.ringfort.cql.read;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.where.Filter;
import org.jspecify.annotations.Nullable;

/**
 * Takes the merged partitions of a scan into its answer: it filters their rows, groups them, and counts them against
 * the limits. An answer always ends between groups, so a paging state needs nothing of an aggregate. For one thread.
 */
final class Intake {
    /** Filters and groups use an unknown number of rows, so it is not worth asking for fewer than this. */
    private static final int LEAST_WANTED_TO_SIFT = 1024;

    /** As Cassandra's tombstone_warn_threshold. */
    private static final int DEAD_ROWS_TO_WARN_OF = 1000;

    private final SelectPlan plan;
    private final Execution execution;
    private final Tally tally;
    private final Answer answer;
    private final @Nullable Filter filter;
    private final @Nullable Grouping grouping;
    private final @Nullable Appetite appetite;

    private @Nullable PartitionKey partition;
    private boolean partitionHasRows;
    private boolean wantsNoMoreOfPartition;

    /** The group whose last row may be yet to come. */
    private @Nullable Group open;

    private long deadRows;

    Intake(SelectPlan plan, Execution execution, Tally tally, Answer answer) {
        this.plan = plan;
        this.execution = execution;
        this.tally = tally;
        this.answer = answer;
        filter = plan.where().filter(execution);
        grouping = plan.grouping();
        boolean skips = tally.limitsPartitions() || (filter != null && filter.testsPartitions());
        appetite = skips && !plan.where().namesPartitions() ? new Appetite() : null;
        open = grouping != null && grouping.spansPartitions() ? new Group(plan, grouping, execution) : null;
    }

    /** Takes up where an earlier answer ended, and tells where to read from. */
    Position resume(PagingState state) {
        if (!state.table().equals(table())) {
            throw new CqlException.Invalid("The paging state belongs to another table, or to one that was dropped.");
        }
        tally.resume(state);
        partition = state.position().key();
        partitionHasRows = state.takenInPartition() > 0;
        wantsNoMoreOfPartition = tally.isPartitionFull();
        return pastUnwanted(state.position());
    }

    int wantedRows() {
        boolean siftsRows = (grouping != null && !plan.distinct()) || (filter != null && filter.testsRows());
        long wanted = tally.leftInPage();
        if (plan.where().namesPartitions()) {
            wanted = Math.min(wanted, tally.perPartition());
        }
        if (siftsRows || (filter != null && appetite != null)) {
            wanted = Math.max(wanted, LEAST_WANTED_TO_SIFT);
        }
        return Math.clamp(appetite == null ? wanted : Math.min(wanted, appetite.rows()), 1, Integer.MAX_VALUE);
    }

    /** For one page only, since a row keeps the page that it stands in. */
    CurrentRow newRow(Page page) {
        answer.expect(page.data().bytes().length());
        return new CurrentRow(plan.target().layout(), execution.now());
    }

    /**
     * Returns the position at which the answer filled up, if it did.
     *
     * @param toItsEnd whether the page holds all that is left of the partition
     */
    @Nullable
    Position take(Partition next, CurrentRow row, boolean toItsEnd) {
        if (!next.key().equals(partition)) {
            if (partition != null && closeGroupAndTellIfFull()) {
                return new Position(partition, plan.direction().finish());
            }
            enter(next.key());
        }
        row.enter(next);
        wantsNoMoreOfPartition |= filter != null && !filter.admitsPartition(row);
        Clustering cut = takeRows(next, row);
        if (cut == null && toItsEnd && showsStaticsAlone() && row.moveToStatics()) {
            cut = takeRow(row, next, null);
        }
        if (appetite != null && wantsNoMoreOfPartition) {
            appetite.skippedPartition();
        }
        return cut == null ? null : new Position(next.key(), cut);
    }

    private void enter(PartitionKey key) {
        partition = key;
        partitionHasRows = false;
        wantsNoMoreOfPartition = false;
        tally.enterPartition();
    }

    private boolean showsStaticsAlone() {
        return !partitionHasRows && !wantsNoMoreOfPartition && plan.showsStaticsAlone();
    }

    private @Nullable Clustering takeRows(Partition next, CurrentRow row) {
        Cursor<Entry> entries = next.entries();
        for (Entry entry = entries.next(); entry != null && !wantsNoMoreOfPartition; entry = entries.next()) {
            if (!(entry instanceof Row stored)) {
                continue;
            }
            if (!row.moveTo(stored)) {
                deadRows++;
                continue;
            }
            Clustering cut = takeRow(row, next, stored);
            if (cut != null) {
                return cut;
            }
        }
        return null;
    }

    /** Takes a live row, or the static columns alone, and returns the cut at which the answer filled up, if it did. */
    private @Nullable Clustering takeRow(CurrentRow row, Partition of, @Nullable Row stored) {
        if (appetite != null) {
            appetite.usedRow();
        }
        if (filter != null && !filter.admitsRow(row)) {
            return null;
        }
        partitionHasRows = true;
        if (grouping != null) {
            return fold(grouping, row, of, stored);
        }
        answer.add(execution, row);
        tally.add(1);
        wantsNoMoreOfPartition = tally.isPartitionFull();
        if (!isFull()) {
            return null;
        }
        return stored == null ? plan.direction().finish() : plan.direction().past(stored.place());
    }

    private @Nullable Clustering fold(Grouping by, CurrentRow row, Partition of, @Nullable Row stored) {
        Group group = open != null && open.takes(row) ? open : new Group(plan, by, execution);
        group.meet(row, of, stored);
        wantsNoMoreOfPartition = plan.distinct();
        if (group.equals(open)) {
            group.add(row);
            return null;
        }
        if (closeGroupAndTellIfFull()) {
            return group.start();
        }
        if (tally.isPartitionFull()) {
            wantsNoMoreOfPartition = true;
        } else {
            group.add(row);
            open = group;
            tally.add(1);
        }
        return null;
    }

    private boolean closeGroupAndTellIfFull() {
        if (open == null || (grouping != null && grouping.spansPartitions())) {
            return false;
        }
        open.writeTo(answer);
        open = null;
        return isFull();
    }

    private boolean isFull() {
        return tally.leftInPage() == 0 || (tally.isPaged() && answer.size() >= Limits.PAGE_BYTES);
    }

    /** Whether no later page could have a row. */
    boolean hasAll() {
        return tally.hasAll();
    }

    /** Whether it learns that the answer is full only from a row that it leaves to the next. */
    boolean looksAhead() {
        return grouping != null;
    }

    /** Moves a position on to the end of its partition, if the rest of that is of no use. */
    Position pastUnwanted(Position position) {
        return wantsNoMoreOfPartition && position.key().equals(partition)
                ? new Position(position.key(), plan.direction().finish())
                : position;
    }

    /** Lets go of the last page before the scan waits, and tells how many bytes it still holds. */
    long endPage() {
        if (appetite != null) {
            appetite.endPage();
        }
        partition = partition == null ? null : Detached.key(partition);
        return answer.shrink() + (open == null ? 0 : open.shrink());
    }

    /** An answer that held nothing but the start of a group would be followed by the same again. */
    boolean mayStopEarly() {
        return tally.isPaged() && (open == null || tally.takenInPage() > 1);
    }

    /** Leaves an open group to the next answer, and tells where that is to start. */
    Position stopEarly(Position reached) {
        if (open == null) {
            return reached;
        }
        var start = new Position(requireNonNull(partition), open.start());
        open = null;
        tally.add(-1);
        return start;
    }

    Result finish(@Nullable Position next) {
        if (open != null) {
            open.writeTo(answer);
        }
        if (deadRows > DEAD_ROWS_TO_WARN_OF) {
            execution.warn(
                    "This read of %s passed over %d deleted or expired rows. Narrow its WHERE clause to leave them out."
                            .formatted(plan.target().layout().table().qualifiedName(), deadRows));
        }
        return answer.finish(
                next == null
                        ? null
                        : tally.state(table(), next, next.key().equals(partition))
                                .toBytes());
    }

    private TableId table() {
        return plan.target().layout().table().id();
    }
}
