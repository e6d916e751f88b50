package dev.ringfort.cql.where;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.index.Criterion;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.Column;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Relation;
import dev.ringfort.cql.syntax.Relation.Operator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A compiled WHERE clause, sorted into what names partitions, what names rows, and what must be filtered. Immutable. */
public final class Where {
    private final Layout layout;
    private final List<TokenBound> tokenBounds = new ArrayList<>();

    /** The conditions that touch each column: one equality or IN, or at most two opposite bounds. */
    private final Map<Column, List<Condition>> byColumn = new LinkedHashMap<>();

    /** The collections that are restricted by what they hold. Those can have no condition. */
    private final Set<Column> searched = new LinkedHashSet<>();

    /** One for each column of the partition key, or none if the clause does not name whole keys. */
    private final List<Condition> key = new ArrayList<>();

    private final List<Condition> prefix = new ArrayList<>();
    private final List<Condition> bounds = new ArrayList<>();
    private final List<Restriction> filters = new ArrayList<>();

    /** Of the restrictions that do not name partitions, or rows within named ones, those that an index can serve. */
    private final Map<Restriction, Indexed> indexed = new LinkedHashMap<>();

    private final int prefixLength;

    public Where(List<Relation> relations, Expressions expressions) {
        layout = expressions.layout();
        add(relations, expressions);
        if (unnamed(layout.partitionKeyColumns()).isEmpty()) {
            layout.partitionKeyColumns().forEach(column -> key.addAll(on(column)));
        }
        prefixLength = takeClusteringConditions();
        filters.removeAll(key);
        filters.removeAll(prefix);
        filters.removeAll(bounds);
        checkFilters();
        unkeyed()
                .forEach(restriction ->
                        Indexed.of(restriction, layout.table()).ifPresent(by -> indexed.put(restriction, by)));
    }

    /** Refuses a column that is restricted twice, but nothing that only a query could not serve. */
    static void requireConsistent(List<Relation> relations, Expressions expressions) {
        new Where(List.of(), expressions).add(relations, expressions);
    }

    private void add(List<Relation> relations, Expressions expressions) {
        for (Relation relation : relations) {
            switch (relation.subject()) {
                case COLUMN, TUPLE -> add(Condition.compile(relation, expressions));
                case TOKEN -> add(TokenBound.compile(relation, expressions));
                case ANY_VALUE, ANY_KEY, ENTRY -> add(Containment.compile(relation, expressions));
            }
        }
    }

    /** As in Cassandra, conditions on clustering columns name rows only within named partitions, and only all together. */
    private Stream<Restriction> unkeyed() {
        boolean slices = namesPartitions()
                && filters.stream().noneMatch(filter -> filter.first().kind() == Column.Kind.CLUSTERING);
        return slices ? filters.stream() : Stream.of(filters, prefix, bounds).flatMap(List::stream);
    }

    private void checkFilters() {
        for (Restriction filter : filters) {
            if (filter instanceof Containment && byColumn.containsKey(filter.first())) {
                throw new CqlException.Invalid(filter.first().name()
                        + " can be compared whole or restricted by what it contains, but not both.");
            }
            if (filter instanceof Condition condition && condition.tupled() && condition.operator() != Operator.EQUAL) {
                throw new CqlException.Invalid(
                        "A range or IN on (%s) needs = or IN on every clustering column before it, even with ALLOW FILTERING. They are: %s."
                                .formatted(
                                        Layout.names(condition.columns()), Layout.names(layout.clusteringColumns())));
            }
        }
    }

    private void add(Containment containment) {
        searched.add(containment.first());
        filters.add(containment);
    }

    private void add(TokenBound bound) {
        if (tokenBounds.stream().anyMatch(other -> !areOpposite(other.operator(), bound.operator()))) {
            throw restrictedTwice("The token");
        }
        tokenBounds.add(bound);
    }

    private void add(Condition condition) {
        for (Column column : condition.columns()) {
            for (Condition other : on(column)) {
                if (!areOpposite(other.operator(), condition.operator())
                        || !other.first().equals(condition.first())) {
                    throw restrictedTwice(column.name());
                }
            }
            byColumn.computeIfAbsent(column, _ -> new ArrayList<>()).add(condition);
        }
        filters.add(condition);
    }

    private static boolean areOpposite(Operator a, Operator b) {
        return a.isBound() && b.isBound() && a.isLowerBound() != b.isLowerBound();
    }

    private static CqlException restrictedTwice(String what) {
        return new CqlException.Invalid(
                what + " is restricted more than once. It can have one = or IN, or one lower and one upper bound.");
    }

    /** Returns how many clustering columns the equalities and INs fix. */
    private int takeClusteringConditions() {
        List<Column> clustering = layout.clusteringColumns();
        int fixed = 0;
        while (fixed < clustering.size() && isNamed(clustering.get(fixed))) {
            prefix.addAll(on(clustering.get(fixed)));
            fixed += prefix.getLast().columns().size();
        }
        if (fixed < clustering.size()) {
            bounds.addAll(on(clustering.get(fixed)));
        }
        return fixed;
    }

    private List<Condition> on(Column column) {
        return byColumn.getOrDefault(column, List.of());
    }

    private boolean isNamed(Column column) {
        return on(column).stream().anyMatch(condition -> !condition.operator().isBound());
    }

    /** Those of the columns that have neither an equality nor an IN. */
    public List<Column> unnamed(List<Column> columns) {
        return columns.stream().filter(column -> !isNamed(column)).toList();
    }

    public boolean hasOneValue(Column column) {
        return on(column).stream().anyMatch(condition -> condition.operator() == Operator.EQUAL);
    }

    public boolean restricts(Column.Kind kind) {
        return Stream.concat(byColumn.keySet().stream(), searched.stream()).anyMatch(column -> column.kind() == kind);
    }

    public boolean restrictsToken() {
        return !tokenBounds.isEmpty();
    }

    public boolean namesPartitions() {
        return !key.isEmpty();
    }

    public boolean namesRows() {
        return prefixLength == layout.clusteringColumns().size();
    }

    /** The columns whose conditions name no partition and no slice. */
    public List<Column> filtered() {
        return filters.stream().map(Restriction::first).distinct().toList();
    }

    public boolean hasIndex() {
        return !indexed.isEmpty();
    }

    /** The columns whose conditions neither the key nor an index serves. */
    public List<Column> unserved() {
        return unkeyed()
                .filter(restriction -> indexed.get(restriction) == null
                        || !indexed.get(restriction).needsNoFiltering())
                .map(Restriction::first)
                .distinct()
                .toList();
    }

    /** What indexes are to be asked: nothing where partitions are named, and null if no row can match. */
    public @Nullable List<Criterion> criteria(Execution execution) {
        return indexed.isEmpty() || namesPartitions() ? List.of() : Indexed.criteria(indexed.values(), execution);
    }

    public List<Integer> partitionKeyMarkers() {
        List<Integer> markers = key.stream().map(Condition::marker).toList();
        return markers.contains(-1) ? List.of() : markers;
    }

    /** The partitions that the clause names, in the order of their values. */
    public List<PartitionKey> keys(Execution execution) {
        List<List<Bytes>> combinations = Combinations.of(key, execution);
        return combinations.size() == 1
                ? List.of(layout.partitionKey(combinations.getFirst()))
                : combinations.stream().map(layout::partitionKey).toList();
    }

    /** What a read must visit, in the order of its answer. */
    public List<Scope> scopes(Execution execution) {
        TokenRange tokens = TokenRange.ALL;
        for (TokenBound bound : tokenBounds) {
            tokens = bound.narrow(tokens, execution);
        }
        if (tokens == null) {
            return List.of();
        }
        if (!namesPartitions()) {
            return List.of(new Scope.Range(tokens));
        }
        List<PartitionKey> keys = keys(execution);
        List<Scope> scopes = new ArrayList<>(keys.size());
        for (PartitionKey partition : keys) {
            if (tokens.contains(partition.token())) {
                scopes.add(new Scope.Key(partition));
            }
        }
        return scopes;
    }

    /** The values that the leading clustering columns may have: whole rows, if the clause {@link #namesRows}. */
    public List<List<Bytes>> prefixes(Execution execution) {
        return Combinations.of(prefix, execution);
    }

    /** Empty if no row can satisfy the clause. */
    public List<Slice> slices(Execution execution) {
        return prefix.isEmpty() && bounds.isEmpty()
                ? Query.EVERY_ROW
                : Slices.of(layout, prefixes(execution), bounds, execution);
    }

    /** The test that rows in the slices must still pass, if there is one. */
    public @Nullable Filter filter(Execution execution) {
        return filters.isEmpty() ? null : new Filter(filters, indexed, layout, execution);
    }
}
