package dev.ringfort.cql.read;

import dev.ringfort.core.data.Direction;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Compilation;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.plan.Target;
import dev.ringfort.cql.syntax.Select;
import dev.ringfort.cql.syntax.Statement;
import dev.ringfort.cql.where.Where;
import java.util.List;

/** Checks a SELECT against its table, and makes its plan. */
public final class SelectCompiler {
    private final Select select;
    private final Layout layout;
    private final Selection selection;
    private final Where where;

    private SelectCompiler(Select select, Expressions expressions) {
        this.select = select;
        layout = expressions.layout();
        selection = Selection.compile(select.selectors(), expressions);
        where = new Where(select.where(), expressions);
    }

    public static Plan compile(Select select, Compilation compilation) {
        Target target = compilation.target(select.table());
        var expressions = new Expressions(compilation, target.layout());
        return new SelectCompiler(select, expressions).plan(target, expressions);
    }

    private Plan plan(Target target, Expressions expressions) {
        if (!select.allowFiltering()) {
            refuseFiltering();
        }
        if (select.distinct()) {
            checkDistinct();
        }
        if (selection.counts() && select.perPartitionLimit() != null) {
            throw new CqlException.Invalid("count(*) cannot be used with a PER PARTITION LIMIT.");
        }
        boolean restrictsRows = where.restricts(Column.Kind.CLUSTERING);
        if (restrictsRows && !select.selectors().isEmpty() && selection.reads(Column.Kind.STATIC) && !readsRows()) {
            throw new CqlException.Invalid(
                    "The query selects only static columns, so it cannot restrict clustering columns. Select one of those too.");
        }
        return new SelectPlan(
                target,
                selection,
                where,
                direction(),
                expressions.optional(select.limit(), Scalar.INT, "[limit]"),
                expressions.optional(select.perPartitionLimit(), Scalar.INT, "[per_partition_limit]"),
                select.distinct(),
                !select.orderBy().isEmpty()
                        && !layout.partitionKeyColumns().stream().allMatch(where::hasOneValue),
                !restrictsRows);
    }

    private boolean readsRows() {
        return selection.reads(Column.Kind.CLUSTERING) || selection.reads(Column.Kind.REGULAR);
    }

    private void refuseFiltering() {
        if (!where.filtered().isEmpty() || (!where.namesPartitions() && where.restricts(Column.Kind.CLUSTERING))) {
            throw new CqlException.Invalid(
                    "This query may read many more rows than it returns. Give the whole partition key (%s) with = or IN and restrict only the clustering columns (%s) in their order, or add ALLOW FILTERING."
                            .formatted(
                                    Layout.names(layout.partitionKeyColumns()),
                                    Layout.names(layout.clusteringColumns())));
        }
    }

    private void checkDistinct() {
        if (readsRows() || where.restricts(Column.Kind.CLUSTERING) || where.restricts(Column.Kind.REGULAR)) {
            throw new CqlException.Invalid(
                    "SELECT DISTINCT can select and restrict only the partition key and static columns.");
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

    private Direction direction() {
        List<Statement.Ordering> orderBy = select.orderBy();
        if (orderBy.isEmpty()) {
            return Direction.FORWARD;
        }
        if (!where.namesPartitions()) {
            throw new CqlException.Invalid("ORDER BY needs the whole partition key, given with = or IN.");
        }
        boolean reversed = isReversed(orderBy.getFirst());
        List<Column> left = layout.clusteringColumns();
        for (Statement.Ordering ordering : orderBy) {
            int skipped = left.indexOf(layout.column(ordering.column()));
            if (skipped < 0 || !left.subList(0, skipped).stream().allMatch(where::hasOneValue)) {
                throw new CqlException.Invalid(
                        "ORDER BY takes the clustering columns (%s) in that order, and can skip only those given with =."
                                .formatted(Layout.names(layout.clusteringColumns())));
            }
            if (isReversed(ordering) != reversed) {
                throw new CqlException.Invalid(
                        "ORDER BY must follow the table's clustering order in every column, or reverse it in every column.");
            }
            left = left.subList(skipped + 1, left.size());
        }
        return reversed ? Direction.REVERSE : Direction.FORWARD;
    }

    private boolean isReversed(Statement.Ordering ordering) {
        return ordering.descending() != layout.column(ordering.column()).descending();
    }
}
