package dev.ringfort.cql.where;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** A condition that rows are tested against once they are merged, with its operand for one execution. */
final class Filter implements Predicate<CurrentRow> {
    private final Condition condition;
    private final int firstSlot;
    private final List<List<Bytes>> operands;

    Filter(Condition condition, Layout layout, Execution execution) {
        this.condition = condition;
        firstSlot = layout.slot(condition.first());
        operands = List.copyOf(condition.distinct(execution));
    }

    @Override
    public boolean test(CurrentRow row) {
        List<Bytes> actual = new ArrayList<>(condition.columns().size());
        for (int i = 0; i < condition.columns().size(); i++) {
            Bytes value = row.value(firstSlot + i);
            if (value == null) {
                return false;
            }
            actual.add(value);
        }
        return condition.operator().isBound()
                ? condition.operator().holds(condition.compare(actual, operands.getFirst()))
                : Collections.binarySearch(operands, actual, condition::compare) >= 0;
    }
}
