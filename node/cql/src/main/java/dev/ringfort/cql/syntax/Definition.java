package dev.ringfort.cql.syntax;

import dev.ringfort.core.type.Type;
import java.util.List;
import java.util.SortedMap;

/** A statement that changes the schema. */
public sealed interface Definition extends Statement {
    record CreateKeyspace(String name, boolean ifNotExists, Properties properties) implements Definition {}

    record DropKeyspace(String name, boolean ifExists) implements Definition {}

    record CreateTable(
            TableName name,
            boolean ifNotExists,
            List<ColumnDefinition> columns,
            List<PrimaryKey> primaryKeys,
            List<Ordering> clusteringOrder,
            Properties properties)
            implements Definition {}

    record ColumnDefinition(String name, Type type, boolean isStatic) {}

    record PrimaryKey(List<String> partition, List<String> clustering) {}

    /** The options after WITH: those that were given one value, and those that were given a map. */
    record Properties(SortedMap<String, String> values, SortedMap<String, SortedMap<String, String>> maps) {}

    record DropTable(TableName name, boolean ifExists) implements Definition {}
}
