package dev.ringfort.cql.syntax;

import dev.ringfort.cql.api.Batch.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An INSERT, UPDATE or DELETE. */
public sealed interface Modification extends Statement {
    TableName table();

    Using using();

    @Nullable
    Precondition precondition();

    record Using(
            @Nullable Term ttl,
            @Nullable Term timestamp,
            @Nullable Term idempotencyKey) {
        public static final Using NOTHING = new Using(null, null, null);
    }

    record Insert(
            TableName table,
            List<Change.Assign> values,
            Using using,
            @Nullable Precondition precondition) implements Modification {}

    /** An INSERT JSON. With DEFAULT UNSET it leaves alone the columns that the object lacks, and otherwise deletes them. */
    record InsertJson(
            TableName table,
            Term json,
            boolean defaultUnset,
            Using using,
            @Nullable Precondition precondition) implements Modification {}

    record Update(
            TableName table,
            Using using,
            List<Change> changes,
            List<Relation> where,
            @Nullable Precondition precondition)
            implements Modification {}

    /** A DELETE, which has no changes if it deletes whole rows or partitions. */
    record Delete(
            List<Change> changes,
            TableName table,
            Using using,
            List<Relation> where,
            @Nullable Precondition precondition)
            implements Modification {}

    record Batch(Kind kind, Using using, List<Modification> statements) implements Statement {}
}
