package dev.ringfort.cql.layout;

import dev.ringfort.core.data.CellKind;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.DroppedColumn;
import dev.ringfort.core.schema.Table;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Cassandra's rule for a column that was dropped and added again: the drop deletes by timestamp. So the column shows no
 * cell from up to the last drop, even a new one, and shows the later cells of its predecessors of the same type. Immutable.
 */
final class ReaddedColumns {
    /** The column that shows the cells, if they were written after {@code droppedAt}. */
    private record Heir(int column, long droppedAt) {}

    /** By the column in which cells are stored. */
    private final Map<Integer, Heir> heirs;

    private ReaddedColumns(Map<Integer, Heir> heirs) {
        this.heirs = heirs;
    }

    /** Null if the table has none. */
    static @Nullable ReaddedColumns of(Table table, Map<String, Column> columns) {
        Map<String, Long> lastDrops = new HashMap<>();
        table.dropped().forEach(drop -> lastDrops.merge(drop.column().name(), drop.droppedAt(), Math::max));
        Map<Integer, Heir> heirs = new HashMap<>();
        for (DroppedColumn drop : table.dropped()) {
            Column gone = drop.column();
            Column column = columns.get(gone.name());
            if (column != null && !column.isPrimaryKey()) {
                var heir = new Heir(column.id(), lastDrops.getOrDefault(gone.name(), drop.droppedAt()));
                heirs.put(column.id(), heir);
                if (gone.kind() == column.kind() && gone.type().equals(column.type())) {
                    heirs.put(gone.id(), heir);
                }
            }
        }
        return heirs.isEmpty() ? null : new ReaddedColumns(heirs);
    }

    /** The cells as the table's present columns show them. */
    Cells shown(Cells stored) {
        var own = new CellWriter(stored.bytes().length());
        Map<Integer, CellWriter> inherited = new HashMap<>();
        for (CellReader cell = stored.reader(); cell.next(); ) {
            Heir heir = heirs.get(cell.column());
            if (heir != null && cell.timestamp() <= heir.droppedAt()) {
                continue;
            }
            if (heir == null || heir.column() == cell.column()) {
                own.copy(cell);
            } else {
                move(cell, heir.column(), inherited.computeIfAbsent(cell.column(), _ -> new CellWriter(0)));
            }
        }
        return inherited.values().stream()
                .map(CellWriter::finish)
                .reduce(own.finish(), (a, b) -> Merge.cells(a, b, Deletion.NONE));
    }

    private static void move(CellReader cell, int column, CellWriter out) {
        if (cell.kind().hasValue()) {
            out.value(column, cell.path(), cell.value(), cell.timestamp(), cell.ttl(), cell.deadline() - cell.ttl());
        } else if (cell.kind() == CellKind.ERASURE) {
            out.erasure(column, cell.timestamp(), cell.deadline());
        } else {
            out.tombstone(column, cell.path(), cell.timestamp(), cell.deadline());
        }
    }
}
