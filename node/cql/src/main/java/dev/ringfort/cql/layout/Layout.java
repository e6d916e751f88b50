package dev.ringfort.cql.layout;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.type.ElementCell;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table arranged for reading and writing rows. A column's slot is its place in {@link Table#columns}. Immutable. */
public final class Layout {
    /**
     * The reserved column that holds a row's clustering decimals as they were last written, since 1.0 and 1.00 are one
     * place. It has [bytes] for each column that is a decimal or has parts: the value, or nothing if the type held no
     * decimal. A write with a TTL puts it in a cell whose path is that cell's expiry (i64), so that it does not replace
     * the spelling of values that outlive it. The latest live cell counts.
     */
    public static final int SPELLING = 1;

    static final int NO_SLOT = -1;

    private final Table table;
    private final List<Column> partitionKey;
    private final List<Column> clustering;
    private final Map<String, Column> byName = new HashMap<>();
    private final int[] slotById;
    private final boolean spelled;
    private final boolean hasElementCells;
    private final boolean hasCounters;
    private final @Nullable ReaddedColumns readded;

    public Layout(Table table) {
        this.table = table;
        partitionKey = table.partitionKey();
        clustering = table.clustering();
        spelled = clustering.stream().anyMatch(column -> holdsDecimal(column.type()));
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
        return partitionKey;
    }

    public List<Column> clusteringColumns() {
        return clustering;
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
            throw new CqlException.Invalid("The partition key " + names(partitionKey) + " cannot be empty.");
        }
        return PartitionKey.of(key);
    }

    /** The bytes that give a key its token, as drivers compute them: one value as it is, or several framed. */
    public static Bytes routingKey(List<Bytes> values) {
        if (values.size() == 1) {
            return requireKeySize(values.getFirst(), "partition key");
        }
        var out = new Encoder();
        for (Bytes value : values) {
            requireKeySize(value, "partition key");
            out.u8(value.length() >> Byte.SIZE).u8(value.length()).raw(value).u8(0);
        }
        return requireKeySize(out.toBytes(), "partition key");
    }

    void splitPartitionKey(PartitionKey key, @Nullable Bytes[] slots) {
        List<Bytes> values = key.values(partitionKey.size());
        for (int i = 0; i < values.size(); i++) {
            slots[i] = values.get(i);
        }
    }

    /**
     * The row with these clustering values, or a cut beside the rows that begin with them.
     *
     * @param closing {@link Clustering#ROW}, {@link Clustering#BEFORE} or {@link Clustering#AFTER}
     */
    public Clustering place(List<Bytes> values, int closing) {
        long size = 0;
        for (int i = 0; i < values.size(); i++) {
            size += values.get(i).length();
        }
        requireKeySize(size, "clustering key");
        var out = new Encoder((int) size + 3 * values.size() + 1);
        for (int i = 0; i < values.size(); i++) {
            Column column = clustering.get(i);
            SortKey.write(column.type(), column.descending(), values.get(i), out);
        }
        return Clustering.close(out, closing);
    }

    /** What a write of the row puts in {@link #SPELLING}, if the table needs it. */
    public @Nullable Bytes spelling(List<Bytes> values) {
        if (!spelled) {
            return null;
        }
        var out = new Encoder();
        for (int i = 0; i < values.size(); i++) {
            Type type = clustering.get(i).type();
            if (ElementCell.keepsSpelling(type)) {
                out.bytes(holdsDecimal(type) ? values.get(i) : Bytes.EMPTY);
            }
        }
        return out.toBytes();
    }

    void splitClustering(Clustering row, @Nullable Bytes spelling, @Nullable Bytes[] slots) {
        var in = new Decoder(row.bytes());
        Decoder spellings = spelling == null ? null : new Decoder(spelling);
        for (int i = 0; i < clustering.size(); i++) {
            Column column = clustering.get(i);
            Bytes value = SortKey.read(column.type(), column.descending(), in);
            Bytes written =
                    spellings != null && ElementCell.keepsSpelling(column.type()) ? spellings.bytes() : Bytes.EMPTY;
            slots[partitionKey.size() + i] = written.isEmpty() ? value : written;
        }
    }

    private static boolean holdsDecimal(Type type) {
        return type == Scalar.DECIMAL || type.parts().stream().anyMatch(Layout::holdsDecimal);
    }

    private static Bytes requireKeySize(Bytes key, String what) {
        requireKeySize(key.length(), what);
        return key;
    }

    private static void requireKeySize(long size, String what) {
        if (size > Limits.KEY_BYTES) {
            throw new CqlException.Invalid(
                    "The %s has %d bytes, and the limit is %d.".formatted(what, size, Limits.KEY_BYTES));
        }
    }
}
