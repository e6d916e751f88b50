package dev.ringfort.cql.describe;

import static dev.ringfort.core.type.Identifiers.cql;
import static java.util.Objects.requireNonNull;

import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.DroppedColumn;
import dev.ringfort.core.schema.Index;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableOptions;
import dev.ringfort.core.schema.View;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.definition.KeyspaceOptions;
import dev.ringfort.cql.definition.OptionValues;
import dev.ringfort.cql.definition.TableMapOption;
import dev.ringfort.cql.definition.TableOption;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the CQL that makes a part of the schema again, laid out as Cassandra does. */
final class Statements {
    private static final String VIRTUAL = "system_virtual_schema";
    private static final String NEXT_LINE = "\n    ";

    private Statements() {}

    static String keyspace(Keyspace keyspace) {
        return keyspace(keyspace.name(), KeyspaceOptions.shown(keyspace.replication()), keyspace.durableWrites());
    }

    static String systemKeyspace(String name) {
        return name.equals(VIRTUAL)
                ? virtual("Keyspace", name, "VIRTUAL KEYSPACE " + name + ";")
                : keyspace(name, KeyspaceOptions.LOCAL, true);
    }

    private static String keyspace(String name, Map<String, String> replication, boolean durableWrites) {
        return "CREATE KEYSPACE %s WITH replication = %s  AND durable_writes = %s;"
                .formatted(cql(name), KeyspaceOptions.literal(replication), durableWrites);
    }

    static String type(Type.UserDefined type) {
        return "CREATE TYPE " + cql(type.keyspace()) + "." + cql(type.name()) + " "
                + block(type.fields().stream()
                        .map(field -> cql(field.name()) + " " + field.type().cql())) + ";";
    }

    static String index(Table table, Index index) {
        String className = index.className();
        return "CREATE %sINDEX %s ON %s.%s (%s)%s%s;"
                .formatted(
                        className == null ? "" : "CUSTOM ",
                        cql(index.name()),
                        cql(table.keyspace()),
                        cql(table.name()),
                        index.target(table),
                        className == null ? "" : " USING '" + className + "'",
                        index.options().isEmpty() ? "" : " WITH OPTIONS = " + OptionValues.literal(index.options()));
    }

    static String view(Table view, Table base, boolean internals) {
        View definition = requireNonNull(view.view());
        return String.join(
                        NEXT_LINE,
                        "CREATE MATERIALIZED VIEW " + cql(view.keyspace()) + "." + cql(view.name()) + " AS",
                        "SELECT "
                                + (definition.selectsAll()
                                                && base.columns(Column.Kind.STATIC)
                                                        .isEmpty()
                                        ? "*"
                                        : names(inOrderOfDefinition(view.columns().stream())
                                                .toList())),
                        "FROM " + cql(base.keyspace()) + "." + cql(base.name()),
                        "WHERE " + definition.whereClause(base),
                        primaryKey(view))
                + "\n" + with(view, internals);
    }

    /** With internals, dropped columns are created and dropped again, so that the table treats old cells as this one does. */
    static String table(Table table, boolean internals) {
        String name = cql(table.keyspace()) + "." + cql(table.name());
        if (table.keyspace().equals(VIRTUAL)) {
            return virtual(
                    "Table",
                    name,
                    "VIRTUAL TABLE " + name + " " + columns(table, List.of())
                            + with(Stream.concat(clusteringOrder(table), Stream.of("comment = ''"))));
        }
        Map<Integer, Column> present = table.columns().stream().collect(Collectors.toMap(Column::id, column -> column));
        Set<String> keyNames = table.columns().stream()
                .filter(Column::isPrimaryKey)
                .map(Column::name)
                .collect(Collectors.toSet());
        List<DroppedColumn> dropped = table.dropped().stream()
                .filter(drop -> internals && !keyNames.contains(drop.column().name()))
                .toList();
        var text = new StringBuilder("CREATE TABLE " + name + " " + columns(table, dropped) + with(table, internals));
        for (DroppedColumn drop : dropped) {
            text.append("\nALTER TABLE " + name + " DROP " + cql(drop.column().name()) + " USING TIMESTAMP "
                    + drop.droppedAt() + ";");
            Column again = present.get(drop.column().id());
            if (again != null) {
                text.append("\nALTER TABLE " + name + " ADD " + column(again) + ";");
            }
        }
        return text.toString();
    }

    private static String columns(Table table, List<DroppedColumn> dropped) {
        Set<Integer> droppedIds =
                dropped.stream().map(drop -> drop.column().id()).collect(Collectors.toSet());
        Stream<Column> present =
                inOrderOfDefinition(table.columns().stream().filter(column -> !droppedIds.contains(column.id())));
        boolean oneKeyColumn =
                table.partitionKey().size() == 1 && table.clustering().isEmpty();
        Stream<String> lines = Stream.concat(present, dropped.stream().map(DroppedColumn::column))
                .map(column -> column(column) + (oneKeyColumn && column.isPrimaryKey() ? " PRIMARY KEY" : ""));
        return block(oneKeyColumn ? lines : Stream.concat(lines, Stream.of(primaryKey(table))));
    }

    private static Stream<Column> inOrderOfDefinition(Stream<Column> columns) {
        return columns.sorted(Comparator.comparing(Column::kind)
                .thenComparing(column -> column.type().isMultiCell()));
    }

    private static String column(Column column) {
        return cql(column.name()) + " " + column.type().cql() + (column.kind() == Column.Kind.STATIC ? " static" : "");
    }

    private static String primaryKey(Table table) {
        String partition = names(table.partitionKey());
        return "PRIMARY KEY (" + (table.partitionKey().size() == 1 ? partition : "(" + partition + ")")
                + (table.clustering().isEmpty() ? "" : ", " + names(table.clustering())) + ")";
    }

    private static String names(List<Column> columns) {
        return columns.stream().map(column -> cql(column.name())).collect(Collectors.joining(", "));
    }

    private static Stream<String> clusteringOrder(Table table) {
        if (table.clustering().isEmpty()) {
            return Stream.empty();
        }
        return Stream.of(table.clustering().stream()
                .map(column -> cql(column.name()) + (column.descending() ? " DESC" : " ASC"))
                .collect(Collectors.joining(", ", "CLUSTERING ORDER BY (", ")")));
    }

    /** By name, except that Cassandra has {@code memtable} right after {@code compression}. */
    private static Stream<String> options(TableOptions options) {
        SortedMap<String, String> lines = new TreeMap<>();
        for (TableOption option : TableOption.values()) {
            String place = option == TableOption.MEMTABLE ? TableMapOption.COMPRESSION.cql() + "+" : option.cql();
            if (option.isCassandras() || options.values().containsKey(option.cql())) {
                lines.put(place, option.cql() + " = " + option.literal(options));
            }
        }
        for (TableMapOption option : TableMapOption.values()) {
            lines.put(option.cql(), option.cql() + " = " + option.literal(options));
        }
        return lines.values().stream();
    }

    private static String block(Stream<String> lines) {
        return lines.collect(Collectors.joining("," + NEXT_LINE, "(" + NEXT_LINE, "\n)"));
    }

    private static String with(Table table, boolean internals) {
        Stream<String> id = internals ? Stream.of("ID = " + table.uuid()) : Stream.empty();
        Stream<String> options = options(table.options())
                .filter(line -> !(table.isView() && line.startsWith(TableOption.DEFAULT_TIME_TO_LIVE.cql())));
        return with(Stream.concat(Stream.concat(id, clusteringOrder(table)), options));
    }

    private static String with(Stream<String> options) {
        return options.collect(Collectors.joining(NEXT_LINE + "AND ", " WITH ", ";"));
    }

    /** A comment, since it cannot be run. */
    private static String virtual(String what, String name, String structure) {
        return "/*\nWarning: %s %s is a virtual %s and cannot be recreated with CQL.\nStructure, for reference:\n%s\n*/"
                .formatted(what, name, what.toLowerCase(Locale.ROOT), structure);
    }
}
