package dev.ringfort.cql.definition;

import dev.ringfort.core.data.Cells;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.syntax.Definition;
import dev.ringfort.cql.syntax.Definition.ColumnDefinition;
import dev.ringfort.cql.syntax.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rules for a new table's columns and primary key. */
public final class TableColumns {
    static final String MIXED_COUNTERS = "Outside its primary key, a table has either only counters or none.";

    private static final int MOST_KEY_COLUMNS = 256;

    private final Keyspace keyspace;
    private final Map<String, ColumnDefinition> unplaced = new LinkedHashMap<>();
    private final List<Column> columns = new ArrayList<>();

    private TableColumns(Keyspace keyspace) {
        this.keyspace = keyspace;
    }

    public static List<Column> of(Definition.CreateTable create, Keyspace keyspace) {
        return new TableColumns(keyspace).place(create);
    }

    /** The type of a column that a table of the keyspace is to have. */
    static Type type(ColumnDefinition column, Keyspace keyspace) {
        Type type = UserTypes.resolve(column.type(), keyspace);
        if (type instanceof Type.UserDefined user
                && !user.frozen()
                && user.parts().stream().anyMatch(Type::isMultiCell)) {
            throw new CqlException.Invalid(
                    "The column %s must be frozen<%s>, because that type has a collection that is not frozen."
                            .formatted(column.name(), user.cql()));
        }
        return type;
    }

    static CqlException staticWithoutClustering(String column) {
        return new CqlException.Invalid("The column " + column
                + " cannot be STATIC: without clustering columns, each partition has only one row.");
    }

    private List<Column> place(Definition.CreateTable create) {
        for (ColumnDefinition column : create.columns()) {
            if (unplaced.put(column.name(), column) != null) {
                throw new CqlException.Invalid("The column " + column.name() + " is defined twice.");
            }
        }
        Definition.PrimaryKey key = primaryKey(create);
        List<Statement.Ordering> order = create.clusteringOrder();
        if (!order.stream()
                .map(Statement.Ordering::column)
                .toList()
                .equals(key.clustering().stream().limit(order.size()).toList())) {
            throw new CqlException.Invalid(
                    "CLUSTERING ORDER BY must name the clustering columns (%s) in that order, from the first."
                            .formatted(String.join(", ", key.clustering())));
        }
        key.partition().forEach(name -> addKey(name, Column.Kind.PARTITION_KEY, false));
        for (int i = 0; i < key.clustering().size(); i++) {
            addKey(
                    key.clustering().get(i),
                    Column.Kind.CLUSTERING,
                    i < order.size() && order.get(i).descending());
        }
        for (ColumnDefinition column : unplaced.values()) {
            if (column.isStatic() && key.clustering().isEmpty()) {
                throw staticWithoutClustering(column.name());
            }
            add(column, column.isStatic() ? Column.Kind.STATIC : Column.Kind.REGULAR, false);
        }
        if (columns.stream()
                        .filter(column -> !column.isPrimaryKey())
                        .map(column -> column.type() == Scalar.COUNTER)
                        .distinct()
                        .count()
                > 1) {
            throw new CqlException.Invalid(MIXED_COUNTERS);
        }
        return columns;
    }

    private static Definition.PrimaryKey primaryKey(Definition.CreateTable create) {
        if (create.primaryKeys().size() != 1) {
            throw new CqlException.Invalid(
                    "A table needs exactly one PRIMARY KEY, and this has %d. For a key of several columns, write PRIMARY KEY (a, b)."
                            .formatted(create.primaryKeys().size()));
        }
        Definition.PrimaryKey key = create.primaryKeys().getFirst();
        if (key.partition().size() + key.clustering().size() > MOST_KEY_COLUMNS) {
            throw new CqlException.Invalid("A PRIMARY KEY may have " + MOST_KEY_COLUMNS + " columns at most.");
        }
        return key;
    }

    private void addKey(String name, Column.Kind kind, boolean descending) {
        ColumnDefinition column = unplaced.remove(name);
        if (column == null) {
            throw new CqlException.Invalid(
                    "The PRIMARY KEY names " + name + " twice, or the table does not define it.");
        }
        if (column.isStatic()) {
            throw new CqlException.Invalid(
                    "The column " + name + " is part of the PRIMARY KEY, so it cannot be STATIC.");
        }
        requireKeyType(name, type(column, keyspace));
        add(column, kind, descending);
    }

    static void requireKeyType(String name, Type type) {
        if (type.isMultiCell()) {
            throw new CqlException.Invalid(
                    "The column %s is part of the PRIMARY KEY, so it must be frozen<%s>.".formatted(name, type.cql()));
        }
        if (type == Scalar.COUNTER) {
            throw new CqlException.Invalid(
                    "The column " + name + " is part of the PRIMARY KEY, so it cannot be a counter.");
        }
        if (type.holdsDuration()) {
            throw new CqlException.Invalid(
                    "The column " + name + " cannot be part of the PRIMARY KEY, since durations have no order.");
        }
    }

    private void add(ColumnDefinition column, Column.Kind kind, boolean descending) {
        columns.add(new Column(
                Cells.FIRST_USER_COLUMN + columns.size(), column.name(), type(column, keyspace), kind, descending));
    }
}
