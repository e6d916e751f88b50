package dev.ringfort.cql.read;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.cql.expression.Accumulator;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.plan.Execution;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows so far of one group, folded. Outside an aggregate, a selector sees the first of them. For one thread. */
final class Group {
    private final SelectPlan plan;
    private final Execution execution;
    private final List<Expression> keyParts;
    private final @Nullable Bytes[] key;
    private final List<Accumulator> accumulators;
    private @Nullable Partition partition;
    private @Nullable Row first;

    Group(SelectPlan plan, Grouping grouping, Execution execution) {
        this.plan = plan;
        this.execution = execution;
        keyParts = grouping.key();
        key = new Bytes[keyParts.size()];
        accumulators = plan.selection().aggregations().stream()
                .map(aggregation -> aggregation.accumulator().get())
                .toList();
    }

    /** Whether a row of the same partition belongs to it. */
    boolean takes(CurrentRow row) {
        for (int i = 0; i < key.length; i++) {
            Expression part = keyParts.get(i);
            Bytes ours = key[i];
            Bytes theirs = Selection.value(part, execution, row);
            if ((ours == null || theirs == null)
                    ? !Objects.equals(ours, theirs)
                    : SortKey.compare(part.type(), ours, theirs) != 0) {
                return false;
            }
        }
        return true;
    }

    /** Keeps the current row if it is the first. That is {@code stored}, or the static columns alone if that is null. */
    void meet(CurrentRow row, Partition of, @Nullable Row stored) {
        if (partition == null) {
            keepFirst(of, stored);
            Arrays.setAll(key, i -> Selection.value(keyParts.get(i), execution, row));
        }
    }

    /** Folds in the current row. A function may fail on it, so only rows that count towards the answer come here. */
    void add(CurrentRow row) {
        List<Aggregation> aggregations = plan.selection().aggregations();
        for (int i = 0; i < aggregations.size(); i++) {
            Bytes value = Selection.value(aggregations.get(i).argument(), execution, row);
            if (value != null) {
                accumulators.get(i).add(value);
            }
        }
    }

    private void keepFirst(Partition of, @Nullable Row stored) {
        boolean shown = plan.selection().readsOutsideAggregates();
        partition = new Partition(of.key(), Deletion.NONE, shown ? of.statics() : Cells.NONE, Cursor.empty());
        first = shown || stored == null ? stored : new Row(stored.place(), Cells.NONE);
    }

    /** The cut in its partition from which a later request would read the whole group again. */
    Clustering start() {
        if (first == null) {
            return Slice.ALL.entry(plan.direction());
        }
        return plan.direction() == Direction.FORWARD
                ? first.place().before()
                : first.place().after();
    }

    void writeTo(Answer answer) {
        var row = new CurrentRow(plan.target().layout(), execution.now());
        if (partition != null) {
            row.enter(partition);
        }
        if (first != null) {
            var _ = row.moveTo(first);
        }
        answer.add(Aggregation.withResults(execution, accumulators), row);
    }

    /** Lets go of the last page before the scan waits, and tells how many bytes it still holds. */
    long shrink() {
        long held = accumulators.stream().mapToLong(Accumulator::size).sum();
        Selection.requireRoom(held, execution);
        accumulators.forEach(Accumulator::detach);
        Arrays.setAll(key, i -> key[i] == null ? null : key[i].detached());
        if (partition != null) {
            partition = new Partition(
                    Detached.key(partition.key()), Deletion.NONE, Detached.cells(partition.statics()), Cursor.empty());
            held += partition.key().bytes().length()
                    + partition.statics().bytes().length();
        }
        if (first != null) {
            first = new Row(Detached.place(first.place()), Detached.cells(first.cells()));
            held += first.place().bytes().length() + first.cells().bytes().length();
        }
        return held;
    }
}
