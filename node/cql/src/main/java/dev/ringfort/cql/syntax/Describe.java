package dev.ringfort.cql.syntax;

import org.jspecify.annotations.Nullable;

/** A DESCRIBE. With {@code internals}, tables show their ids and their dropped columns. */
public record Describe(Subject subject, boolean internals) implements Statement {
    public enum Kind {
        KEYSPACE,
        TABLE,
        TYPE,
        INDEX,
        MATERIALIZED_VIEW,
        FUNCTION,
        AGGREGATE
    }

    public sealed interface Subject {}

    public record TheCluster() implements Subject {}

    /** Every keyspace with all that it holds; the system's only if {@code full}. */
    public record TheSchema(boolean full) implements Subject {}

    /** The names of everything of one kind. */
    public record Listing(Kind kind) implements Subject {}

    /** The named keyspace, or else the session's; with all that it holds unless {@code only}. */
    public record OneKeyspace(@Nullable String name, boolean only) implements Subject {}

    public record OneTable(TableName name) implements Subject {}

    public record OneIndex(TableName name) implements Subject {}

    public record OneView(TableName name) implements Subject {}

    public record OneType(TableName name) implements Subject {}

    /** A keyspace if there is one of that name, and otherwise a table, an index or a view. */
    public record BareName(TableName name) implements Subject {}
}
