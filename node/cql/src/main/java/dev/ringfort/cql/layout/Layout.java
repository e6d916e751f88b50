package dev.ringfort.cql.layout;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Keys;
import dev.ringfort.core.schema.Table;
import dev.ringfort.cql.api.CqlException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table arranged for reading and writing rows. A column's slot is its place in {@link Table#columns}. Immutable. */
public final class Layout {
    static final int NO_SLOT = -1;

    private final Table table;
    private final Keys keys;
    private final Map<String, Column> byName = new HashMap<>();
    private final int[] slotById;

    private final boolean hasElementCells;
    private final boolean hasCounters;
    private final @Nullable ReaddedColumns readded;

    public Layout(Table table) {
        this.table = table;
        keys = new Keys(table);
        hasElementCells =
                table.columns().stream().anyMatch(column -> column.type().isMultiCell());
        hasCounters = table.hasCounters();
        slotById = new int[table.nextColumnId()];
        Arrays.fill(slotById, NO_SLOT);
        for (Column column : table.columns()) {
            slotById[column.id()] = byName.size();
            byName.put(column.name(), column);
        }
        readded = ReaddedColumns.of(table, byName);
    }

    public Table table() {
        return table;
    }

    public List<Column> partitionKeyColumns() {
        return keys.partition();
    }

    public List<Column> clusteringColumns() {
        return keys.clustering();
    }

    public Column column(String name) {
        Column column = byName.get(name);
        if (column == null) {
            throw new CqlException.Invalid("Table %s has no column %s. Its columns are %s."
                    .formatted(table.qualifiedName(), name, names(table.columns())));
        }
        return column;
    }

    public static String names(List<Column> columns) {
        return columns.stream().map(Column::name).collect(Collectors.joining(", "));
    }

    public int slot(Column column) {
        return slotById[column.id()];
    }

    /** {@link #NO_SLOT} for a column that was dropped, or that is newer than this version of the table. */
    int slotOf(int columnId) {
        return columnId < slotById.length ? slotById[columnId] : NO_SLOT;
    }

    public boolean hasCounters() {
        return hasCounters;
    }

    boolean hasElementCells() {
        return hasElementCells;
    }

    /** Stored cells as the present columns show them. */
    Cells shown(Cells stored) {
        return readded == null ? stored : readded.shown(stored);
    }

    public PartitionKey partitionKey(List<Bytes> values) {
        Bytes key = routingKey(values);
        if (key.isEmpty()) {
            throw new CqlException.Invalid("The partition key " + names(keys.partition()) + " cannot be empty.");
        }
        return PartitionKey.of(key);
    }

    /** See {@link Keys#routingKey}. */
    public static Bytes routingKey(List<Bytes> values) {
        Bytes key = Keys.routingKey(values);
        requireKeySize(key.length(), "partition key");
        return key;
    }

    /** See {@link Keys#place}. */
    public Clustering place(List<Bytes> values, int closing) {
        requireKeySize(Keys.sizeOf(values), "clustering key");
        return keys.place(values, closing);
    }

    public Keys keys() {
        return keys;
    }

    private static void requireKeySize(long size, String what) {
        if (size > Keys.LONGEST) {
            throw new CqlException.Invalid(
                    "The %s has %d bytes, and the limit is %d.".formatted(what, size, Keys.LONGEST));
        }
    }
}
