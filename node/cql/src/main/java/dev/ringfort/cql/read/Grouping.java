package dev.ringfort.cql.read;

import dev.ringfort.core.schema.Column;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.syntax.Term;
import dev.ringfort.cql.where.Where;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Which rows of a SELECT make one row of its answer. A group is always a run of rows that follow each other.
 *
 * @param spansPartitions whether all rows are one group: there are aggregates, and no GROUP BY
 * @param key what the rows of a group have in common beside their partition
 */
record Grouping(boolean spansPartitions, List<Expression> key) {
    static final Grouping EVERYTHING = new Grouping(true, List.of());

    /** The functions that keep the order of their first argument, by their names without underscores. */
    private static final Set<String> MONOTONIC = Set.of("floor", "todate", "totimestamp", "tounixtimestamp");

    static Grouping compile(List<Term> groupBy, Where where, Expressions expressions) {
        Layout layout = expressions.layout();
        List<Column> primaryKey =
                layout.table().columns().stream().filter(Column::isPrimaryKey).toList();
        List<Expression> key = new ArrayList<>();
        int next = 0;
        for (int i = 0; i < groupBy.size(); i++) {
            Term term = groupBy.get(i);
            Column column = layout.column(columnOf(term));
            int place = primaryKey.indexOf(column);
            if (place < next || !primaryKey.subList(next, place).stream().allMatch(where::hasOneValue)) {
                throw new CqlException.Invalid(
                        "GROUP BY takes the columns of the primary key (%s) in that order, and can skip only those given with =."
                                .formatted(Layout.names(primaryKey)));
            }
            if (term instanceof Term.Call && (column.kind() != Column.Kind.CLUSTERING || i < groupBy.size() - 1)) {
                throw new CqlException.Invalid(
                        "GROUP BY takes a function only of a clustering column, and only in last place.");
            }
            if (column.kind() == Column.Kind.CLUSTERING) {
                key.add(expressions.select(term, new Aggregation.Calls()).expression());
            }
            next = place + 1;
        }
        if (next < layout.partitionKeyColumns().size()) {
            throw new CqlException.Invalid("GROUP BY cannot stop within the partition key: "
                    + Layout.names(layout.partitionKeyColumns()) + ".");
        }
        return new Grouping(false, key);
    }

    private static String columnOf(Term term) {
        return switch (term) {
            case Term.ColumnName(String name) -> name;
            case Term.Call call
            when keepsOrder(call) -> columnOf(call.arguments().getFirst());
            default ->
                throw new CqlException.Invalid(
                        "GROUP BY cannot take %s. It takes columns, and functions that keep a column's order: floor, to_date, to_timestamp and to_unix_timestamp."
                                .formatted(term.label()));
        };
    }

    private static boolean keepsOrder(Term.Call call) {
        return MONOTONIC.contains(call.function().replace("_", ""))
                && !call.arguments().isEmpty()
                && call.arguments().stream().skip(1).allMatch(Grouping::isConstant);
    }

    private static boolean isConstant(Term term) {
        return switch (term) {
            case Term.Constant _, Term.Null _, Term.Marker _ -> true;
            case Term.Hinted hinted -> isConstant(hinted.term());
            case Term.Negation negation -> isConstant(negation.term());
            case Term.Arithmetic both -> isConstant(both.left()) && isConstant(both.right());
            case Term.Call call ->
                !call.arguments().isEmpty() && call.arguments().stream().allMatch(Grouping::isConstant);
            default -> false;
        };
    }
}
