package dev.ringfort.cql.layout;

import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.DroppedColumn;
import dev.ringfort.core.schema.Table;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Cassandra's rule for a column that was dropped and added again: the drop deletes by timestamp. The column has its old
 * id, and shows no cell from up to the drop, even a new one. Immutable.
 */
final class ReaddedColumns {
    /** By column id. */
    private final Map<Integer, Long> droppedAt;

    private ReaddedColumns(Map<Integer, Long> droppedAt) {
        this.droppedAt = droppedAt;
    }

    /** Null if the table has none. */
    static @Nullable ReaddedColumns of(Table table, Map<String, Column> columns) {
        Map<Integer, Long> droppedAt = new HashMap<>();
        for (DroppedColumn drop : table.dropped()) {
            Column column = columns.get(drop.column().name());
            if (column != null && column.id() == drop.column().id()) {
                droppedAt.put(column.id(), drop.droppedAt());
            }
        }
        return droppedAt.isEmpty() ? null : new ReaddedColumns(droppedAt);
    }

    /** The cells as the table's present columns show them. */
    Cells shown(Cells stored) {
        var shown = new CellWriter(stored.bytes().length());
        for (CellReader cell = stored.reader(); cell.next(); ) {
            Long hiddenThrough = droppedAt.get(cell.column());
            if (hiddenThrough == null || cell.timestamp() > hiddenThrough) {
                shown.copy(cell);
            }
        }
        return shown.finish();
    }
}
