package dev.ringfort.cql.syntax;

import dev.ringfort.core.schema.Index;
import dev.ringfort.cql.syntax.Statement.Ordering;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** A statement that changes the schema. */
public sealed interface Definition extends Statement {
    record CreateKeyspace(String name, boolean ifNotExists, Properties properties) implements Definition {}

    record AlterKeyspace(String name, boolean ifExists, Properties properties) implements Definition {}

    record DropKeyspace(String name, boolean ifExists) implements Definition {}

    record CreateTable(
            TableName name,
            boolean ifNotExists,
            List<ColumnDefinition> columns,
            List<PrimaryKey> primaryKeys,
            List<Ordering> clusteringOrder,
            Properties properties)
            implements Definition {}

    record AlterTable(TableName name, boolean ifExists, TableChange change) implements Definition {}

    record DropTable(TableName name, boolean ifExists) implements Definition {}

    record Truncate(TableName name) implements Definition {}

    record CreateType(TableName name, boolean ifNotExists, List<FieldDefinition> fields) implements Definition {}

    record AlterType(TableName name, boolean ifExists, TypeChange change) implements Definition {}

    record DropType(TableName name, boolean ifExists) implements Definition {}

    /**
     * CREATE INDEX as it was written.
     *
     * @param name null to make one up
     * @param className what follows USING
     */
    record CreateIndex(
            @Nullable String name,
            boolean custom,
            boolean ifNotExists,
            TableName table,
            List<IndexTarget> targets,
            @Nullable String className,
            Properties properties)
            implements Definition {}

    record DropIndex(TableName name, boolean ifExists) implements Definition {}

    /** CREATE MATERIALIZED VIEW, which has no columns if it selects {@code *}. */
    record CreateView(
            TableName name,
            boolean ifNotExists,
            TableName base,
            List<String> columns,
            List<ViewClause> where,
            PrimaryKey key,
            List<Ordering> clusteringOrder,
            Properties properties)
            implements Definition {}

    record AlterView(TableName name, boolean ifExists, Properties properties) implements Definition {}

    record DropView(TableName name, boolean ifExists) implements Definition {}

    /**
     * One part of a view's WHERE clause.
     *
     * @param relation null for IS NOT NULL
     * @param text what follows the columns
     */
    record ViewClause(List<String> columns, @Nullable Relation relation, String text) {}

    /** A bare column has no aspect. */
    record IndexTarget(String column, Index.@Nullable Aspect aspect) {}

    record ColumnDefinition(String name, TypeName type, boolean isStatic) {}

    record FieldDefinition(String name, TypeName type) {}

    record PrimaryKey(List<String> partition, List<String> clustering) {}

    sealed interface TableChange {}

    sealed interface TypeChange {}

    /** The options after WITH: those that were given one value, and those that were given a map. */
    record Properties(SortedMap<String, String> values, SortedMap<String, SortedMap<String, String>> maps)
            implements TableChange {}

    record AddColumns(List<ColumnDefinition> columns, boolean ifNotExists) implements TableChange {}

    record DropColumns(
            List<String> names, boolean ifExists, @Nullable Long timestamp) implements TableChange {}

    record AddField(FieldDefinition field, boolean ifNotExists) implements TypeChange {}

    record Renames(List<Rename> renames, boolean ifExists) implements TableChange, TypeChange {}

    record Rename(String from, String to) {}
}
