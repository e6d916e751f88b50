package dev.ringfort.cql.read;

import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Compilation;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.plan.Target;
import dev.ringfort.cql.syntax.Select;
import dev.ringfort.cql.where.Where;
import org.jspecify.annotations.Nullable;

/** Checks a SELECT against its table, and makes its plan. */
public final class SelectCompiler {
    private final Select select;
    private final Expressions expressions;
    private final Layout layout;
    private final Selection selection;
    private final Where where;

    private SelectCompiler(Select select, Expressions expressions) {
        this.select = select;
        this.expressions = expressions;
        layout = expressions.layout();
        selection = Selection.compile(select, expressions);
        where = new Where(select.where(), expressions);
    }

    public static Plan compile(Select select, Compilation compilation) {
        Target target = compilation.target(select.table());
        return new SelectCompiler(select, new Expressions(compilation, target.layout())).plan(target);
    }

    private Plan plan(Target target) {
        if (!select.allowFiltering()) {
            refuseFiltering();
        }
        Grouping grouping = grouping();
        if (select.distinct()) {
            checkDistinct(grouping);
        }
        boolean restrictsRows = where.restricts(Column.Kind.CLUSTERING);
        if (restrictsRows && selection.reads(Column.Kind.STATIC) && !readsRows()) {
            throw new CqlException.Invalid(
                    "The query selects only static columns, so it cannot restrict clustering columns. Select one of those too.");
        }
        return new SelectPlan(
                target,
                selection,
                where,
                grouping,
                Order.compile(select.orderBy(), where, layout),
                expressions.optional(select.limit(), Scalar.INT, "[limit]"),
                expressions.optional(select.perPartitionLimit(), Scalar.INT, "[per_partition_limit]"),
                select.distinct(),
                !select.orderBy().isEmpty() && !namesOnePartition(),
                !restrictsRows,
                grouping == null || target.system() != null ? null : aggregationWarning());
    }

    private boolean namesOnePartition() {
        return layout.partitionKeyColumns().stream().allMatch(where::hasOneValue);
    }

    private boolean readsRows() {
        return selection.reads(Column.Kind.CLUSTERING) || selection.reads(Column.Kind.REGULAR);
    }

    private @Nullable Grouping grouping() {
        if (!select.groupBy().isEmpty()) {
            return Grouping.compile(select.groupBy(), where, expressions);
        }
        if (selection.aggregations().isEmpty()) {
            return null;
        }
        if (select.perPartitionLimit() != null) {
            throw new CqlException.Invalid(
                    "Aggregates can have a PER PARTITION LIMIT only with GROUP BY, where it counts groups.");
        }
        return Grouping.EVERYTHING;
    }

    private @Nullable String aggregationWarning() {
        String table = layout.table().qualifiedName();
        if (where.namesPartitions()) {
            return namesOnePartition()
                    ? null
                    : "This query aggregates several partitions of " + table + ", which one node must gather.";
        }
        return where.restrictsToken() || where.restricts(Column.Kind.PARTITION_KEY) || where.hasIndex()
                ? null
                : "This query aggregates without a partition key, so it reads all of " + table
                        + ". Give the key, or a range of tokens.";
    }

    private void refuseFiltering() {
        if (where.unserved().isEmpty()) {
            if (where.hasIndex() && !select.orderBy().isEmpty()) {
                throw new CqlException.Invalid(
                        "An index finds rows only in their stored order. Leave ORDER BY out, or name the partition and add ALLOW FILTERING.");
            }
            return;
        }
        String cause = where.filtered().isEmpty()
                ? "looks into every partition"
                : "filters on "
                        + Layout.names(where.unserved().stream()
                                .filter(column ->
                                        where.hasIndex() || where.filtered().contains(column))
                                .toList());
        String rows = layout.clusteringColumns().isEmpty()
                ? "nothing else"
                : "only the clustering columns (" + Layout.names(layout.clusteringColumns()) + ") in their order";
        throw new CqlException.Invalid(
                "This query %s, so it may read many more rows than it returns. Give the whole partition key (%s) with = or IN and restrict %s, create an index, or add ALLOW FILTERING."
                        .formatted(cause, Layout.names(layout.partitionKeyColumns()), rows));
    }

    private void checkDistinct(@Nullable Grouping grouping) {
        if (readsRows()
                || where.restricts(Column.Kind.CLUSTERING)
                || where.restricts(Column.Kind.REGULAR)
                || (grouping != null && !grouping.key().isEmpty())) {
            throw new CqlException.Invalid(
                    "SELECT DISTINCT can select and restrict only the partition key and static columns, and group only by that key.");
        }
        if (!where.namesPartitions() && !selection.columns().containsAll(layout.partitionKeyColumns())) {
            throw new CqlException.Invalid("SELECT DISTINCT must select the whole partition key: "
                    + Layout.names(layout.partitionKeyColumns()) + ".");
        }
        if (select.perPartitionLimit() != null) {
            throw new CqlException.Invalid(
                    "SELECT DISTINCT gives one row for each partition, so it cannot have a PER PARTITION LIMIT.");
        }
    }
}
