package dev.ringfort.cql.syntax;

import org.jspecify.annotations.Nullable;

/** A statement as it was written, with names folded to lower case unless they were quoted. */
public sealed interface Statement
        permits Select, Modification, Modification.Batch, Definition, Describe, AccessControl, Workload, Statement.Use {
    record TableName(@Nullable String keyspace, String table) {}

    record Ordering(String column, boolean descending) {}

    record Use(String keyspace) implements Statement {}
}
