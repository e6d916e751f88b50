package dev.ringfort.cql.where;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Relation;
import dev.ringfort.cql.syntax.Relation.Operator;
import dev.ringfort.cql.syntax.Term;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * A compiled relation on one column or on several that follow each other.
 *
 * @param operand gives what the columns are compared with: one tuple, or any number after IN
 * @param marker the index of the marker that is the whole operand of an equality, or -1
 */
record Condition(List<Column> columns, Operator operator, Function<Execution, List<List<Bytes>>> operand, int marker) {
    static Condition compile(Relation relation, Expressions expressions) {
        List<Column> columns =
                relation.columns().stream().map(expressions.layout()::column).toList();
        check(relation, columns, expressions.layout());
        var operands = new Operands(columns, relation.subject() == Relation.Subject.TUPLE, expressions);
        Operator operator = relation.operator();
        Term value = relation.value();
        if (operator == Operator.IN) {
            if (!(value instanceof Term.Tuple(List<Term> alternatives) && alternatives.size() == 1)) {
                return new Condition(columns, operator, operands.alternatives(value), -1);
            }
            operator = Operator.EQUAL;
            value = alternatives.getFirst();
        }
        Function<Execution, List<Bytes>> tuple = operands.one(value);
        int marker = operator == Operator.EQUAL && value instanceof Term.Marker bound ? bound.index() : -1;
        return new Condition(columns, operator, execution -> List.of(tuple.apply(execution)), marker);
    }

    private static void check(Relation relation, List<Column> columns, Layout layout) {
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            if (Layout.scalar(column) == Scalar.DURATION && relation.operator().isBound()) {
                throw new CqlException.Invalid(
                        "Durations have no order, so " + column.name() + " can only be compared for equality.");
            }
            boolean inSequence = column.kind() == Column.Kind.CLUSTERING
                    && layout.slot(column) == layout.slot(columns.getFirst()) + i;
            if (relation.subject() == Relation.Subject.TUPLE && !inSequence) {
                throw new CqlException.Invalid(
                        "The columns in (%s) must be clustering columns, each following the one before. They are: %s."
                                .formatted(Layout.names(columns), Layout.names(layout.clusteringColumns())));
            }
        }
    }

    Column first() {
        return columns.getFirst();
    }

    /** Compares tuples of this condition's columns by value, whatever order they are stored in. */
    int compare(List<Bytes> a, List<Bytes> b) {
        int comparison = 0;
        for (int i = 0; comparison == 0 && i < columns.size(); i++) {
            comparison = SortKey.compare(Layout.scalar(columns.get(i)), a.get(i), b.get(i));
        }
        return comparison;
    }

    /** The operand's tuples in order, each once. */
    Collection<List<Bytes>> distinct(Execution execution) {
        List<List<Bytes>> tuples = operand.apply(execution);
        if (tuples.size() <= 1) {
            return tuples;
        }
        SortedSet<List<Bytes>> sorted = new TreeSet<>(this::compare);
        sorted.addAll(tuples);
        return sorted;
    }
}
