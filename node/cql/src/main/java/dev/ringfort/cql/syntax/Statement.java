package dev.ringfort.cql.syntax;

import dev.ringfort.core.type.Type;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** A statement as it was written, with names folded to lower case unless they were quoted. */
public sealed interface Statement {
    record TableName(@Nullable String keyspace, String table) {}

    /** A SELECT, which has no selectors if it asks for {@code *}. */
    record Select(
            boolean distinct,
            List<Selector> selectors,
            TableName table,
            List<Relation> where,
            List<Ordering> orderBy,
            @Nullable Term perPartitionLimit,
            @Nullable Term limit,
            boolean allowFiltering)
            implements Statement {}

    record Selector(Term term, @Nullable String alias) {}

    record Ordering(String column, boolean descending) {}

    sealed interface Modification extends Statement {
        TableName table();

        Using using();
    }

    record Using(@Nullable Term ttl, @Nullable Term timestamp) {
        public static final Using NOTHING = new Using(null, null);
    }

    record Assignment(String column, Term value) {}

    record Insert(TableName table, List<Assignment> values, Using using) implements Modification {}

    record Update(TableName table, Using using, List<Assignment> assignments, List<Relation> where)
            implements Modification {}

    /** A DELETE, which has no columns if it deletes whole rows or partitions. */
    record Delete(List<String> columns, TableName table, Using using, List<Relation> where) implements Modification {}

    record Batch(Using using, List<Modification> statements) implements Statement {}

    record Use(String keyspace) implements Statement {}

    /** A statement that changes the schema. */
    sealed interface Definition extends Statement {}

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
