package dev.ringfort.cql.definition;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.DroppedColumn;
import dev.ringfort.core.schema.Index;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.syntax.Definition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules for adding, dropping and renaming a table's columns. An instance makes one statement's change. */
final class ColumnChanges {
    private final Table table;
    private final Map<String, Column> columns = new HashMap<>();
    private final SortedMap<String, DroppedColumn> dropped = new TreeMap<>();
    private int nextId;

    ColumnChanges(Table table) {
        this.table = table;
        table.columns().forEach(column -> columns.put(column.name(), column));
        table.dropped().forEach(drop -> dropped.put(drop.column().name(), drop));
        nextId = table.nextColumnId();
    }

    Table add(Definition.AddColumns add, Keyspace keyspace) {
        for (Definition.ColumnDefinition column : add.columns()) {
            Type type = TableColumns.type(column, keyspace);
            if (!columns.containsKey(column.name())) {
                add(column.name(), type, column.isStatic() ? Column.Kind.STATIC : Column.Kind.REGULAR);
            } else if (!add.ifNotExists()) {
                throw taken(column.name());
            }
        }
        return result();
    }

    private void add(String name, Type type, Column.Kind kind) {
        if (kind == Column.Kind.STATIC && table.clustering().isEmpty()) {
            throw TableColumns.staticWithoutClustering(name);
        }
        DroppedColumn drop = dropped.get(name);
        if (drop != null && (table.hasCounters() || type == Scalar.COUNTER)) {
            throw new CqlException.Invalid(
                    "Table %s once had a column %s, whose values a counter could not tell from its own. Choose another name."
                            .formatted(table.qualifiedName(), name));
        }
        if (drop == null && table.hasCounters() != (type == Scalar.COUNTER)) {
            throw new CqlException.Config(TableColumns.MIXED_COUNTERS);
        }
        if (drop != null
                && (drop.column().kind() != kind || !canRead(type, drop.column().type()))) {
            throw new CqlException.Invalid(
                    "Table %s once had a column %s %s%s, whose values may still be stored. Add it as it was, or choose another name."
                            .formatted(
                                    table.qualifiedName(),
                                    name,
                                    drop.column().type().cql(),
                                    drop.column().kind() == Column.Kind.STATIC ? " STATIC" : ""));
        }
        int id = drop == null ? nextId++ : drop.column().id();
        columns.put(name, new Column(id, name, type, kind, false));
    }

    /** Whether every stored value of one type is a value of another. Keys must be the same, since they give cells their order. */
    private static boolean canRead(Type type, Type stored) {
        if (type.isMultiCell() != stored.isMultiCell()) {
            return false;
        }
        return type.equals(stored)
                || switch (type) {
                    case Scalar.TEXT -> stored == Scalar.ASCII;
                    case Scalar.UUID -> stored == Scalar.TIMEUUID;
                    case Scalar.BIGINT -> stored == Scalar.TIMESTAMP;
                    case Scalar.TIMESTAMP -> stored == Scalar.BIGINT;
                    case Scalar.BLOB -> !(stored instanceof Scalar scalar) || scalar.width() == 0;
                    case Type.ListOf list ->
                        stored instanceof Type.ListOf old && canRead(list.element(), old.element());
                    case Type.MapOf map ->
                        stored instanceof Type.MapOf old
                                && map.key().equals(old.key())
                                && canRead(map.value(), old.value());
                    case Type.TupleOf tuple ->
                        stored instanceof Type.TupleOf old
                                && old.fieldCount() <= tuple.fieldCount()
                                && IntStream.range(0, old.fieldCount())
                                        .allMatch(i -> canRead(tuple.part(i), old.part(i)));
                    default -> false;
                };
    }

    Table drop(Definition.DropColumns drop, long now) {
        for (String name : drop.names()) {
            Column column = columns.remove(name);
            if (column != null) {
                drop(column, Objects.requireNonNullElse(drop.timestamp(), now));
            } else if (!drop.ifExists()) {
                throw missing(name);
            }
        }
        return result();
    }

    private void drop(Column column, long timestamp) {
        if (column.isPrimaryKey()) {
            throw new CqlException.Invalid(
                    "The column " + column.name() + " is part of the PRIMARY KEY, so it cannot be dropped.");
        }
        for (Index index : table.indexes()) {
            if (index.column() == column.id()) {
                throw new CqlException.Invalid(
                        "The column %s has the index %s. Drop that first.".formatted(column.name(), index.name()));
            }
        }
        if (column.type() instanceof Type.UserDefined user && !user.frozen()) {
            throw new CqlException.Invalid("The column %s cannot be dropped, because its user type %s is not frozen."
                    .formatted(column.name(), user.cql()));
        }
        // What an earlier drop removed stays removed.
        DroppedColumn earlier = dropped.get(column.name());
        long droppedAt = earlier == null ? timestamp : Math.max(timestamp, earlier.droppedAt());
        dropped.put(column.name(), new DroppedColumn(column.withType(UserTypes.asTuples(column.type())), droppedAt));
    }

    Table rename(Definition.Renames renames) {
        for (Definition.Rename rename : renames.renames()) {
            Column column = columns.get(rename.from());
            if (column != null) {
                rename(column, rename.to());
            } else if (!renames.ifExists()) {
                throw missing(rename.from());
            }
        }
        return result();
    }

    private void rename(Column column, String name) {
        if (!column.isPrimaryKey()) {
            throw new CqlException.Invalid(
                    "Only columns of the PRIMARY KEY can be renamed, and " + column.name() + " is not one.");
        }
        if (columns.containsKey(name)) {
            throw taken(name);
        }
        columns.remove(column.name());
        columns.put(name, column.withName(name));
    }

    private Table result() {
        // The key's columns must keep their places; the table sorts the others.
        Map<Integer, Column> byId = new HashMap<>();
        columns.values().forEach(column -> byId.put(column.id(), column));
        Stream<Column> key = table.columns().stream()
                .filter(Column::isPrimaryKey)
                .map(column -> requireNonNull(byId.get(column.id())));
        Stream<Column> others = columns.values().stream().filter(column -> !column.isPrimaryKey());
        Table next = table.withColumns(Stream.concat(key, others).toList(), List.copyOf(dropped.values()));
        UserTypes.requireBounded(next);
        return next;
    }

    private CqlException taken(String name) {
        return new CqlException.Invalid("Table %s already has a column %s.".formatted(table.qualifiedName(), name));
    }

    private CqlException missing(String name) {
        return new CqlException.Invalid("Table %s has no column %s.".formatted(table.qualifiedName(), name));
    }
}
