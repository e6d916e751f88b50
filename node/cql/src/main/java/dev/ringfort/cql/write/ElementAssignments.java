package dev.ringfort.cql.write;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.schema.Column;
import dev.ringfort.cql.layout.Element;
import dev.ringfort.cql.plan.Execution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a statement does to the collections and user types, not frozen, of its rows or its statics. Immutable. */
final class ElementAssignments {
    /** More than the erasure of a column, or the times of its first cell, take. */
    private static final int COLUMN_OVERHEAD = 48;

    private record Target(Column column, List<Operation> operations, boolean readsList) {}

    /** In ascending order, which cells must have. */
    private final List<Target> targets;

    /** Takes the operations on columns of one kind. */
    ElementAssignments(Map<Column, List<Operation>> all, Column.Kind kind) {
        targets = all.entrySet().stream()
                .filter(entry -> entry.getKey().kind() == kind)
                .map(entry -> new Target(
                        entry.getKey(),
                        List.copyOf(entry.getValue()),
                        entry.getValue().stream().anyMatch(Operation.Reading.class::isInstance)))
                .sorted(Comparator.comparingInt(target -> target.column().id()))
                .toList();
    }

    boolean isEmpty() {
        return targets.isEmpty();
    }

    boolean readsLists() {
        return targets.stream().anyMatch(Target::readsList);
    }

    /**
     * The cells.
     *
     * @param spelling see {@link Cells#SPELLING}
     * @param lists the row's present lists, by column
     */
    Cells cells(Execution execution, Stamp stamp, @Nullable Bytes spelling, Map<Integer, List<Element>> lists) {
        List<ElementEdits> columns = new ArrayList<>(targets.size());
        long size = 0;
        for (Target target : targets) {
            Column column = target.column();
            var edits = new ElementEdits(
                    column, stamp, target.readsList() ? lists.getOrDefault(column.id(), List.of()) : null);
            target.operations().forEach(operation -> operation.apply(edits, execution));
            size += edits.size();
            Writes.requireMutationSize(size);
            columns.add(edits);
        }
        var out = new CellWriter((int) (size + size / 8) + COLUMN_OVERHEAD * columns.size());
        if (spelling != null && columns.stream().anyMatch(ElementEdits::writesValue)) {
            stamp.writeSpelling(spelling, out);
        }
        columns.forEach(edits -> edits.writeTo(out));
        return out.finish();
    }
}
