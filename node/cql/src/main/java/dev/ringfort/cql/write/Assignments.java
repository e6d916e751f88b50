package dev.ringfort.cql.write;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.schema.Column;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.layout.Element;
import dev.ringfort.cql.plan.Execution;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a statement puts into the regular columns of its rows, or into the static ones. Immutable. */
final class Assignments {
    /** More than the flags, column, times and length of a cell usually take. */
    private static final int CELL_OVERHEAD = 8;

    private static final int ROW_OVERHEAD = 24;

    /** In ascending order, which cells must have. */
    private final int[] columns;

    private final Expression[] values;
    private final ElementAssignments elements;
    private final boolean marksRow;

    /**
     * Takes the assignments to columns of one kind.
     *
     * @param all the values of the columns that are one cell
     * @param marksRow whether the row is to exist even with no cells, as after an INSERT
     */
    Assignments(
            Map<Column, Expression> all, Map<Column, List<Operation>> operations, Column.Kind kind, boolean marksRow) {
        List<Column> ordered = all.keySet().stream()
                .filter(column -> column.kind() == kind)
                .sorted(Comparator.comparingInt(Column::id))
                .toList();
        this.columns = ordered.stream().mapToInt(Column::id).toArray();
        this.values = ordered.stream().map(all::get).toArray(Expression[]::new);
        this.elements = new ElementAssignments(operations, kind);
        this.marksRow = marksRow;
    }

    boolean isEmpty() {
        return columns.length == 0 && elements.isEmpty();
    }

    boolean readsLists() {
        return elements.readsLists();
    }

    /**
     * The cells: a tombstone for null, and nothing for an unset value.
     *
     * @param spelling see {@link Cells#SPELLING}
     * @param lists the row's present lists by column, if it {@link #readsLists}
     */
    Cells cells(Execution execution, Stamp stamp, @Nullable Bytes spelling, Map<Integer, List<Element>> lists) {
        Cells simple = simpleCells(execution, stamp, spelling);
        return elements.isEmpty()
                ? simple
                : Merge.cells(simple, elements.cells(execution, stamp, spelling, lists), Deletion.NONE);
    }

    private Cells simpleCells(Execution execution, Stamp stamp, @Nullable Bytes spelling) {
        if (columns.length == 0 && !marksRow) {
            return Cells.NONE;
        }
        @Nullable Bytes[] given = new Bytes[values.length];
        long size = 0;
        boolean leavesRowLive = marksRow;
        for (int i = 0; i < values.length; i++) {
            Bytes value = values[i].value(execution);
            given[i] = value;
            size += value == null ? 0 : value.length();
            leavesRowLive |= value != null && !Values.isUnset(value);
        }
        Writes.requireMutationSize(size);
        var out = new CellWriter((int) size + CELL_OVERHEAD * values.length + ROW_OVERHEAD);
        if (marksRow) {
            stamp.write(Cells.ROW, Bytes.EMPTY, out);
        }
        if (spelling != null && leavesRowLive) {
            stamp.writeSpelling(spelling, out);
        }
        for (int i = 0; i < columns.length; i++) {
            Bytes value = given[i];
            if (value == null) {
                out.tombstone(columns[i], Bytes.EMPTY, stamp.timestamp(), stamp.now());
            } else if (!Values.isUnset(value)) {
                stamp.write(columns[i], value, out);
            }
        }
        return out.finish();
    }
}
