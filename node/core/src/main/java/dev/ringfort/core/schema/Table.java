package dev.ringfort.core.schema;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.type.Scalar;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One incarnation of a table.
 *
 * @param columns in the order of {@code SELECT *}: the partition key and the clustering columns as declared, then the
 *     static and then the regular columns by name. The constructor puts them so
 */
public record Table(
        TableId id,
        String keyspace,
        String name,
        List<Column> columns,
        List<DroppedColumn> dropped,
        TableOptions options) {
    public Table {
        columns = columns.stream()
                .sorted(Comparator.comparing(Column::kind)
                        .thenComparing(column -> column.isPrimaryKey() ? Bytes.EMPTY : nameOrder(column.name())))
                .toList();
        dropped = List.copyOf(dropped);
    }

    /** The plainest table: {@code (key blob PRIMARY KEY, value blob)}, whose value is the first user column. */
    public Table(TableId id, String keyspace, String name) {
        this(
                id,
                keyspace,
                name,
                List.of(
                        new Column(Cells.FIRST_USER_COLUMN + 1, "key", Scalar.BLOB, Column.Kind.PARTITION_KEY, false),
                        new Column(Cells.FIRST_USER_COLUMN, "value", Scalar.BLOB, Column.Kind.REGULAR, false)),
                List.of(),
                TableOptions.DEFAULTS);
    }

    /** Cassandra compares a name's first byte as signed, which puts the names that start outside ASCII first. */
    private static Bytes nameOrder(String name) {
        byte[] bytes = Bytes.utf8(name).toArray();
        bytes[0] ^= Byte.MIN_VALUE;
        return Bytes.wrap(bytes);
    }

    public Optional<Column> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equals(columnName))
                .findFirst();
    }

    public List<Column> columns(Column.Kind kind) {
        return columns.stream().filter(column -> column.kind() == kind).toList();
    }

    public List<Column> partitionKey() {
        return columns(Column.Kind.PARTITION_KEY);
    }

    public List<Column> clustering() {
        return columns(Column.Kind.CLUSTERING);
    }

    /** An id that no column of the table has ever had. */
    public int nextColumnId() {
        return Stream.concat(columns.stream(), dropped.stream().map(DroppedColumn::column))
                .mapToInt(column -> column.id() + 1)
                .max()
                .orElse(Cells.FIRST_USER_COLUMN);
    }

    public String qualifiedName() {
        return keyspace + "." + name;
    }

    void encode(Encoder out) {
        id.encode(out);
        out.text(keyspace).text(name).list(columns, Column::encode).list(dropped, DroppedColumn::encode);
        options.encode(out);
    }

    static Table decode(Decoder in) {
        return new Table(
                TableId.decode(in),
                in.text(),
                in.text(),
                in.list(Column::decode),
                in.list(DroppedColumn::decode),
                TableOptions.decode(in));
    }
}
