package dev.ringfort.cql.layout;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The row at which a read stands, by slot. Keys are taken apart, and collections put together, only if they are asked
 * for. For one thread.
 */
public final class CurrentRow {
    private final Layout layout;
    private final long now;
    private final @Nullable Bytes[] values;

    /** By slot, the live cells of the columns that have one for each element. Empty if the table has no such column. */
    private final List<List<Element>> elementCells;

    private final int firstClustering;
    private final int firstCell;
    private @Nullable PartitionKey key;
    private Cells statics = Cells.NONE;
    private boolean hasStatics;
    private int firstRegular;
    private @Nullable Row row;
    private Cells regulars = Cells.NONE;
    private @Nullable Bytes spelling;

    /** Sees the cells that are live at the given second. */
    public CurrentRow(Layout layout, long now) {
        this.layout = layout;
        this.now = now;
        values = new Bytes[layout.table().columns().size()];
        elementCells =
                layout.hasElementCells() ? new ArrayList<>(Collections.nCopies(values.length, List.of())) : List.of();
        firstClustering = layout.partitionKeyColumns().size();
        firstCell = firstClustering + layout.clusteringColumns().size();
        firstRegular = firstCell;
        while (firstRegular < values.length
                && layout.table().columns().get(firstRegular).kind() == Column.Kind.STATIC) {
            firstRegular++;
        }
    }

    public void enter(Partition partition) {
        forget(0, firstRegular);
        key = partition.key();
        statics = layout.shown(partition.statics());
        hasStatics = !statics.isEmpty() && fill(statics);
    }

    /** Moves to a row of the partition, and tells whether it is live. */
    public boolean moveTo(Row next) {
        leaveRow();
        row = next;
        regulars = layout.shown(next.cells());
        return fill(regulars);
    }

    /** Moves to the partition's static columns with no row, and tells whether any is live. */
    public boolean moveToStatics() {
        leaveRow();
        return hasStatics;
    }

    /** The row's place; null for static columns alone. */
    public @Nullable Clustering place() {
        return row == null ? null : row.place();
    }

    /** A collection or user type that is not frozen comes as one serialized value, or as null if it is empty. */
    public @Nullable Bytes value(int slot) {
        if (values[slot] != null) {
            return values[slot];
        }
        if (slot < firstClustering && key != null) {
            layout.keys().split(key, values);
        } else if (slot < firstCell && row != null) {
            layout.keys().split(row.place(), spelling, values);
        } else if (!elementCells.isEmpty() && !elementCells.get(slot).isEmpty()) {
            values[slot] = Elements.assemble(layout.table().columns().get(slot).type(), elementCells.get(slot));
        }
        return values[slot];
    }

    /**
     * The live cells of a collection or user type that is not frozen, in the order of its value: none if
     * that is null, and otherwise for a user type one for each field, null where the field is.
     */
    public List<? extends @Nullable Element> elements(Column column) {
        List<Element> cells = elementCells(column);
        return cells.isEmpty() ? cells : Elements.decode(column.type(), cells);
    }

    /** The same as they are stored, which for a list is all there is to them. Keys are paths. */
    public List<Element> elementCells(Column column) {
        return elementCells.get(layout.slot(column));
    }

    /** The live cell of a static or regular column that is one cell, if it has one. */
    public @Nullable CellReader cell(Column column) {
        Cells cells = column.kind() == Column.Kind.STATIC ? statics : regulars;
        for (CellReader cell = cells.reader(); cell.next(); ) {
            if (cell.column() == column.id() && cell.isLive(now)) {
                return cell;
            }
        }
        return null;
    }

    private void leaveRow() {
        Arrays.fill(values, firstClustering, firstCell, null);
        forget(firstRegular, values.length);
        row = null;
        regulars = Cells.NONE;
        spelling = null;
    }

    private void forget(int fromSlot, int toSlot) {
        Arrays.fill(values, fromSlot, toSlot, null);
        for (int slot = fromSlot; slot < Math.min(toSlot, elementCells.size()); slot++) {
            elementCells.set(slot, List.of());
        }
    }

    private boolean fill(Cells cells) {
        boolean live = false;
        long spelledAt = Long.MIN_VALUE;
        for (CellReader cell = cells.reader(); cell.next(); ) {
            if (!cell.isLive(now)) {
                if (cell.column() == Cells.LIFE) {
                    return false;
                }
                continue;
            }
            int slot = layout.slotOf(cell.column());
            if (slot != Layout.NO_SLOT) {
                keep(slot, cell);
                live = true;
            } else if (cell.column() == Cells.ROW || (layout.table().isView() && Cells.keepsRowAlive(cell.column()))) {
                live = true;
            } else if (cell.column() == Cells.SPELLING && cell.timestamp() >= spelledAt) {
                spelling = cell.value();
                spelledAt = cell.timestamp();
            }
        }
        return live;
    }

    private void keep(int slot, CellReader cell) {
        if (cell.path().isEmpty()) {
            values[slot] = cell.value();
            return;
        }
        if (layout.hasCounters()) {
            Bytes others = values[slot];
            values[slot] =
                    others == null ? cell.value() : Numbers.ofLong(Numbers.read(others) + Numbers.read(cell.value()));
            return;
        }
        if (elementCells.get(slot).isEmpty()) {
            elementCells.set(slot, new ArrayList<>());
        }
        elementCells.get(slot).add(Elements.stored(cell));
    }
}
