package dev.ringfort.cql.syntax;

import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.cql.syntax.Statement.Ordering;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A SELECT, which has no selectors if it asks for {@code *}. */
public record Select(
        boolean json,
        boolean distinct,
        List<Selector> selectors,
        TableName table,
        List<Relation> where,
        List<Term> groupBy,
        List<Ordering> orderBy,
        @Nullable Term perPartitionLimit,
        @Nullable Term limit,
        boolean allowFiltering,
        @Nullable QueryConsistency queryConsistency)
        implements Statement {
    public record Selector(Term term, @Nullable String alias) {}
}
