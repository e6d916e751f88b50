package dev.ringfort.core.schema;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Scalar;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One incarnation of a table.
 *
 * @param id what the data is stored under; truncating the table gives it another
 * @param uuid the id that clients see, which the table keeps for life
 * @param columns in the order of {@code SELECT *}: the partition key and the clustering columns as declared, then the
 *     static and then the regular columns by name. The constructor puts them so
 * @param dropped the latest drop of each name. A column that was added again is here too, with the same id
 * @param view null unless it is a materialized view
 */
public record Table(
        TableId id,
        UUID uuid,
        String keyspace,
        String name,
        List<Column> columns,
        List<DroppedColumn> dropped,
        TableOptions options,
        List<Index> indexes,
        @Nullable View view) {

    public Table {
        columns = columns.stream()
                .sorted(Comparator.comparing(Column::kind)
                        .thenComparing(column -> column.isPrimaryKey() ? Bytes.EMPTY : nameOrder(column.name())))
                .toList();
        dropped = List.copyOf(dropped);
        indexes = indexes.stream().sorted(Comparator.comparing(Index::name)).toList();
    }

    /** A table whose uuid follows from its first id. */
    public Table(
            TableId id,
            String keyspace,
            String name,
            List<Column> columns,
            List<DroppedColumn> dropped,
            TableOptions options) {
        this(
                id,
                UUID.nameUUIDFromBytes(Numbers.ofLong(id.value()).toArray()),
                keyspace,
                name,
                columns,
                dropped,
                options,
                List.of(),
                null);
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

    /** For the id of a column that the table has. */
    public Column column(int columnId) {
        return columns.stream()
                .filter(column -> column.id() == columnId)
                .findFirst()
                .orElseThrow();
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

    /** Whether its columns outside the primary key are counters. That holds for all of them or for none, and for life. */
    public boolean hasCounters() {
        return Stream.concat(columns.stream(), dropped.stream().map(DroppedColumn::column))
                .anyMatch(column -> column.type() == Scalar.COUNTER);
    }

    /** An id that no column of the table has ever had. */
    public int nextColumnId() {
        return Stream.concat(columns.stream(), dropped.stream().map(DroppedColumn::column))
                .mapToInt(column -> column.id() + 1)
                .max()
                .orElse(Cells.FIRST_USER_COLUMN);
    }

    public Optional<DroppedColumn> dropped(String columnName) {
        return dropped.stream()
                .filter(drop -> drop.column().name().equals(columnName))
                .findFirst();
    }

    /** The same table to clients, but with none of this one's data. */
    public Table withId(TableId incarnation) {
        return new Table(incarnation, uuid, keyspace, name, columns, dropped, options, indexes, view);
    }

    public Table withUuid(UUID chosen) {
        return new Table(id, chosen, keyspace, name, columns, dropped, options, indexes, view);
    }

    public Table withColumns(List<Column> present, List<DroppedColumn> former) {
        return new Table(id, uuid, keyspace, name, present, former, options, indexes, view);
    }

    public Table withOptions(TableOptions next) {
        return new Table(id, uuid, keyspace, name, columns, dropped, next, indexes, view);
    }

    public Table withIndexes(List<Index> next) {
        return new Table(id, uuid, keyspace, name, columns, dropped, options, next, view);
    }

    public Table withView(@Nullable View next) {
        return new Table(id, uuid, keyspace, name, columns, dropped, options, indexes, next);
    }

    public boolean isView() {
        return view != null;
    }

    public boolean isUnbuilt() {
        return view != null && !view.built();
    }

    /** The same without what only storage knows of it, so that two that look alike to clients are equal. */
    public Table asClientsSeeIt() {
        return withId(new TableId(0))
                .withView(view == null ? null : view.inEra(0).asBuilt(true));
    }

    public Optional<Index> index(String indexName) {
        return indexes.stream().filter(index -> index.name().equals(indexName)).findFirst();
    }

    public String qualifiedName() {
        return keyspace + "." + name;
    }

    void encode(Encoder out) {
        id.encode(out);
        out.text(keyspace).text(name).list(columns, Column::encode).list(dropped, DroppedColumn::encode);
        options.encode(out);
        out.uuid(uuid).list(indexes, Index::encode).nullable(view, View::encode);
    }

    static Table decode(Decoder in, int format) {
        var table = new Table(
                TableId.decode(in),
                in.text(),
                in.text(),
                in.list(Column::decode),
                in.list(DroppedColumn::decode),
                TableOptions.decode(in));
        return table.withUuid(in.uuid())
                .withIndexes(format < 3 ? List.of() : in.list(Index::decode))
                .withView(format < 4 ? null : in.nullable(View::decode));
    }
}
