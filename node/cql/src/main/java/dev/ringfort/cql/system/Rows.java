package dev.ringfort.cql.system;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Uuids;
import dev.ringfort.cql.layout.Layout;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Builds the contents of a system table. Of two rows with one key, the later stays. For one thread. */
final class Rows {
    /** The values of one row, by column name. Those for columns that the table lacks are left out. */
    static final class Fields {
        private final Map<String, Bytes> values = new HashMap<>();

        @CanIgnoreReturnValue
        Fields bytes(String column, @Nullable Bytes value) {
            if (value != null) {
                values.put(column, value);
            }
            return this;
        }

        @CanIgnoreReturnValue
        Fields text(String column, String value) {
            return bytes(column, Bytes.utf8(value));
        }

        @CanIgnoreReturnValue
        Fields integer(String column, int value) {
            return bytes(column, Numbers.ofInt(value));
        }

        @CanIgnoreReturnValue
        Fields bigint(String column, long value) {
            return bytes(column, Numbers.ofLong(value));
        }

        @CanIgnoreReturnValue
        Fields list(String column, List<String> elements) {
            return bytes(
                    column, Parts.ofElements(elements.stream().map(Bytes::utf8).toList()));
        }

        @CanIgnoreReturnValue
        Fields uuid(String column, UUID value) {
            return bytes(column, Uuids.of(value));
        }

        @CanIgnoreReturnValue
        Fields set(String column, List<String> elements) {
            return bytes(
                    column,
                    Parts.ofElements(elements.stream().map(Bytes::utf8).sorted().toList()));
        }

        @CanIgnoreReturnValue
        Fields map(String column, Map<String, String> entries) {
            SortedMap<Bytes, Bytes> sorted = new TreeMap<>();
            entries.forEach((key, value) -> sorted.put(Bytes.utf8(key), Bytes.utf8(value)));
            return bytes(column, Parts.ofEntries(sorted));
        }

        private List<Bytes> of(List<Column> key) {
            return key.stream()
                    .map(column -> requireNonNull(values.get(column.name())))
                    .toList();
        }
    }

    private final Layout layout;
    private final List<Column> cellColumns;
    private final SortedMap<PartitionKey, SortedMap<Clustering, Cells>> partitions = new TreeMap<>();

    Rows(Layout layout) {
        this.layout = layout;
        cellColumns = layout.table().columns(Column.Kind.REGULAR).stream()
                .sorted(Comparator.comparingInt(Column::id))
                .toList();
    }

    void add(Fields fields) {
        CellWriter cells = new CellWriter(64).value(Cells.ROW, Bytes.EMPTY, Bytes.EMPTY, 0, 0, 0);
        for (Column column : cellColumns) {
            Bytes value = fields.values.get(column.name());
            if (value != null) {
                cells.value(column.id(), Bytes.EMPTY, value, 0, 0, 0);
            }
        }
        partitions
                .computeIfAbsent(layout.partitionKey(fields.of(layout.partitionKeyColumns())), _ -> new TreeMap<>())
                .put(layout.place(fields.of(layout.clusteringColumns()), Clustering.ROW), cells.finish());
    }

    Chunk toChunk() {
        var out = new ChunkWriter(256);
        partitions.forEach((key, rows) -> {
            out.partition(key, Deletion.NONE, Cells.NONE);
            rows.forEach((place, cells) -> out.add(new Row(place, cells)));
        });
        return out.finish();
    }
}
