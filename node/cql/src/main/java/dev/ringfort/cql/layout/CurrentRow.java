package dev.ringfort.cql.layout;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.schema.Column;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The row at which a read stands, by slot. Keys are taken apart only if they are asked for. For one thread. */
public final class CurrentRow {
    private final Layout layout;
    private final long now;
    private final @Nullable Bytes[] values;
    private final int firstClustering;
    private final int firstCell;
    private Bytes key = Bytes.EMPTY;
    private Cells statics = Cells.NONE;
    private boolean hasStatics;
    private int firstRegular;
    private @Nullable Row row;
    private @Nullable Bytes spelling;

    /** Sees the cells that are live at the given second. */
    public CurrentRow(Layout layout, long now) {
        this.layout = layout;
        this.now = now;
        values = new Bytes[layout.table().columns().size()];
        firstClustering = layout.partitionKeyColumns().size();
        firstCell = firstClustering + layout.clusteringColumns().size();
        firstRegular = firstCell;
        while (firstRegular < values.length
                && layout.table().columns().get(firstRegular).kind() == Column.Kind.STATIC) {
            firstRegular++;
        }
    }

    public void enter(Partition partition) {
        Arrays.fill(values, 0, firstRegular, null);
        key = partition.key().bytes();
        statics = partition.statics();
        hasStatics = !statics.isEmpty() && fill(statics);
    }

    /** Moves to a row of the partition, and tells whether it is live. */
    public boolean moveTo(Row next) {
        leaveRow();
        row = next;
        return fill(next.cells());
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

    public @Nullable Bytes value(int slot) {
        if (slot < firstCell && values[slot] == null) {
            if (slot < firstClustering) {
                layout.splitPartitionKey(key, values);
            } else if (row != null) {
                layout.splitClustering(row.place(), spelling, values);
            }
        }
        return values[slot];
    }

    /** The live cell of a static or regular column, if it has one. */
    public @Nullable CellReader cell(Column column) {
        Cells cells = column.kind() == Column.Kind.STATIC ? statics : row == null ? Cells.NONE : row.cells();
        for (CellReader cell = cells.reader(); cell.next(); ) {
            if (cell.column() == column.id() && cell.isLive(now)) {
                return cell;
            }
        }
        return null;
    }

    private void leaveRow() {
        Arrays.fill(values, firstClustering, firstCell, null);
        Arrays.fill(values, firstRegular, values.length, null);
        row = null;
        spelling = null;
    }

    private boolean fill(Cells cells) {
        boolean live = false;
        for (CellReader cell = cells.reader(); cell.next(); ) {
            if (!cell.isLive(now)) {
                continue;
            }
            int slot = layout.slotOf(cell.column());
            if (slot != Layout.NO_SLOT) {
                values[slot] = cell.value();
                live = true;
            } else if (cell.column() == Cells.ROW) {
                live = true;
            } else if (cell.column() == Layout.SPELLING) {
                spelling = cell.value();
            }
        }
        return live;
    }
}
