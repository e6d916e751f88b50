package dev.ringfort.cql.where;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.index.Criterion;
import dev.ringfort.core.index.Folding;
import dev.ringfort.core.index.Terms;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Index;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Relation;
import dev.ringfort.cql.syntax.Relation.Operator;
import dev.ringfort.cql.syntax.Term;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A compiled relation on one column or on several that follow each other.
 *
 * @param tupled whether the columns stand in parentheses
 * @param operand gives what the columns are compared with: one tuple, or any number after IN
 * @param marker the index of the marker that is the whole operand of an equality, or -1
 */
record Condition(
        List<Column> columns,
        boolean tupled,
        Operator operator,
        Function<Execution, List<List<Bytes>>> operand,
        int marker)
        implements Restriction {
    static Condition compile(Relation relation, Expressions expressions) {
        List<Column> columns =
                relation.columns().stream().map(expressions.layout()::column).toList();
        check(relation, columns, expressions.layout());
        boolean tupled = relation.subject() == Relation.Subject.TUPLE;
        var operands = new Operands(columns, tupled, expressions);
        Operator operator = relation.operator();
        Term value = relation.value();
        if (operator == Operator.IN) {
            if (!(value instanceof Term.Tuple(List<Term> alternatives) && alternatives.size() == 1)) {
                return new Condition(columns, tupled, operator, operands.alternatives(value), -1);
            }
            operator = Operator.EQUAL;
            value = alternatives.getFirst();
        }
        Function<Execution, List<Bytes>> tuple = operands.one(value);
        int marker = operator == Operator.EQUAL && value instanceof Term.Marker bound ? bound.index() : -1;
        return new Condition(columns, tupled, operator, execution -> List.of(tuple.apply(execution)), marker);
    }

    private static void check(Relation relation, List<Column> columns, Layout layout) {
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            requireComparable(column, relation.operator());
            boolean inSequence = column.kind() == Column.Kind.CLUSTERING
                    && layout.slot(column) == layout.slot(columns.getFirst()) + i;
            if (relation.subject() == Relation.Subject.TUPLE && !inSequence) {
                throw new CqlException.Invalid(
                        "The columns in (%s) must be clustering columns, each following the one before. They are: %s."
                                .formatted(Layout.names(columns), Layout.names(layout.clusteringColumns())));
            }
        }
    }

    private static void requireComparable(Column column, Operator operator) {
        Type type = column.type();
        if (type.isMultiCell()) {
            String instead = type instanceof Type.UserDefined
                    ? ""
                    : " Use CONTAINS, or for a map also CONTAINS KEY or map[key] = value.";
            throw new CqlException.Invalid("%s is a %s that is not frozen, so it cannot be compared whole.%s"
                    .formatted(column.name(), type.cql(), instead));
        }
        if (operator.isBound() && type.holdsDuration()) {
            throw new CqlException.Invalid(
                    "Durations have no order, so " + column.name() + " can only be compared for equality.");
        }
    }

    @Override
    public Column first() {
        return columns.getFirst();
    }

    @Override
    public Predicate<CurrentRow> bind(Layout layout, Execution execution, Folding folding) {
        int firstSlot = layout.slot(first());
        List<List<Bytes>> operands = folding.isNone()
                ? List.copyOf(distinct(execution))
                : List.of(List.of(folding.apply(soleOperand(execution))));
        return row -> {
            List<Bytes> actual = new ArrayList<>(columns.size());
            for (int i = 0; i < columns.size(); i++) {
                Bytes value = row.value(firstSlot + i);
                if (value == null) {
                    return false;
                }
                actual.add(folding.apply(value));
            }
            return operator.isBound()
                    ? operator.holds(compare(actual, operands.getFirst()))
                    : Collections.binarySearch(operands, actual, this::compare) >= 0;
        };
    }

    /** Folded texts are in another order than those that a range means. */
    @Override
    public boolean fits(Index index) {
        return columns.size() == 1
                && (operator == Operator.EQUAL
                        || (operator.isBound() && Folding.of(index).isNone()));
    }

    @Override
    public Criterion criterion(Terms terms, Execution execution) {
        Bytes term = terms.of(soleOperand(execution));
        if (operator == Operator.EQUAL) {
            return Criterion.equalTo(terms.id(), term);
        }
        return operator.isLowerBound()
                ? Criterion.from(terms.id(), term, operator.holds(0))
                : Criterion.upTo(terms.id(), term, operator.holds(0));
    }

    private Bytes soleOperand(Execution execution) {
        return operand.apply(execution).getFirst().getFirst();
    }

    /** Compares tuples of this condition's columns by value, whatever order they are stored in. */
    int compare(List<Bytes> a, List<Bytes> b) {
        int comparison = 0;
        for (int i = 0; comparison == 0 && i < columns.size(); i++) {
            comparison = SortKey.compare(columns.get(i).type(), a.get(i), b.get(i));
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
