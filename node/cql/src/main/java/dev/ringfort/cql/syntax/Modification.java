package dev.ringfort.cql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An INSERT, UPDATE or DELETE. */
public sealed interface Modification extends Statement {
    TableName table();

    Using using();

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
}
