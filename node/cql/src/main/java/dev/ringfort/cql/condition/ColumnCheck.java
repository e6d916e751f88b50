package dev.ringfort.cql.condition;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Precondition;
import dev.ringfort.cql.syntax.Precondition.Test;
import dev.ringfort.cql.syntax.Term;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One compiled condition. Bound to a request's values, it tests the value of its column. */
record ColumnCheck(Column column, Function<Execution, Predicate<@Nullable Bytes>> binding) {
    private static final Bytes NO_ELEMENTS = Parts.ofElements(List.of());

    static ColumnCheck compile(Precondition.Check check, Expressions expressions) {
        Column column = expressions.layout().column(check.column());
        if (column.isPrimaryKey()) {
            throw new CqlException.Invalid(
                    column.name() + " is part of the primary key, so it belongs after WHERE and not after IF.");
        }
        Subject subject = Subject.compile(check.subject(), column, expressions);
        Function<Execution, Predicate<@Nullable Bytes>> test = switch (check.test()) {
            case IN -> anyOf(check.value(), subject, expressions);
            case CONTAINS, CONTAINS_KEY -> containing(check, column, expressions);
            default -> comparing(check, subject, expressions);
        };
        return new ColumnCheck(column, execution -> {
            UnaryOperator<@Nullable Bytes> part = subject.part().apply(execution);
            Predicate<@Nullable Bytes> holds = test.apply(execution);
            return whole -> holds.test(part.apply(whole));
        });
    }

    private static Function<Execution, Predicate<@Nullable Bytes>> comparing(
            Precondition.Check check, Subject subject, Expressions expressions) {
        boolean orders = check.test() != Test.EQUAL && check.test() != Test.UNEQUAL;
        if (orders && subject.type().holdsDuration()) {
            throw new CqlException.Invalid(
                    "Durations have no order, so " + subject.name() + " can only be compared for equality.");
        }
        Expression operand = expressions.value(check.value(), subject.type(), subject.name());
        return execution -> {
            Bytes wanted = asStored(subject.type(), operand.value(execution));
            if (Values.isUnset(wanted) || (wanted == null && orders)) {
                throw new CqlException.Invalid("The condition on %s cannot compare it so with %s."
                        .formatted(subject.name(), wanted == null ? "null or an empty collection" : "an unset value"));
            }
            return actual -> holds(check.test(), subject.type(), actual, wanted);
        };
    }

    /** An alternative that is unset is left out. */
    private static Function<Execution, Predicate<@Nullable Bytes>> anyOf(
            Term alternatives, Subject subject, Expressions expressions) {
        Function<Execution, List<? extends @Nullable Bytes>> values;
        if (alternatives instanceof Term.Tuple(List<Term> terms)) {
            List<Expression> each = terms.stream()
                    .map(term -> expressions.value(term, subject.type(), subject.name()))
                    .toList();
            values = execution -> each.stream()
                    .<@Nullable Bytes>map(one -> one.value(execution))
                    .filter(value -> !Values.isUnset(value))
                    .toList();
        } else {
            String name = "in(" + subject.name() + ")";
            Expression list = expressions.value(alternatives, new Type.ListOf(subject.type(), false), name);
            values = execution -> Subject.partsOf(list.required(execution, name), 1);
        }
        return values.andThen(wanted -> actual -> wanted.stream()
                .anyMatch(one -> holds(Test.EQUAL, subject.type(), actual, asStored(subject.type(), one))));
    }

    private static Function<Execution, Predicate<@Nullable Bytes>> containing(
            Precondition.Check check, Column column, Expressions expressions) {
        Type type = column.type();
        boolean onKey = check.test() == Test.CONTAINS_KEY;
        if (!(type instanceof Type.MapOf) && (onKey || !(type instanceof Type.ListOf || type instanceof Type.SetOf))) {
            throw new CqlException.Invalid("%s, and %s is of type %s."
                    .formatted(
                            onKey ? "CONTAINS KEY needs a map" : "CONTAINS needs a list, set or map",
                            column.name(),
                            type.cql()));
        }
        int width = type instanceof Type.MapOf ? 2 : 1;
        int first = onKey ? 0 : width - 1;
        String name = (onKey ? "key(" : "value(") + column.name() + ")";
        Expression operand = expressions.value(check.value(), type.part(first), name);
        return execution -> {
            Bytes wanted = operand.required(execution, name);
            return actual -> {
                List<Bytes> parts = Subject.partsOf(actual, width);
                return IntStream.iterate(first, i -> i < parts.size(), i -> i + width)
                        .anyMatch(i -> SortKey.compare(type.part(first), parts.get(i), wanted) == 0);
            };
        };
    }

    /** A collection that is not frozen is null when it is empty. */
    private static @Nullable Bytes asStored(Type type, @Nullable Bytes value) {
        return type.isMultiCell() && !(type instanceof Type.UserDefined) && NO_ELEMENTS.equals(value) ? null : value;
    }

    /** Null equals null, differs from all else, and has no order. */
    private static boolean holds(Test test, Type type, @Nullable Bytes actual, @Nullable Bytes wanted) {
        if (actual == null || wanted == null) {
            return test == (Objects.equals(actual, wanted) ? Test.EQUAL : Test.UNEQUAL);
        }
        int order = SortKey.compare(type, actual, wanted);
        return switch (test) {
            case UNEQUAL -> order != 0;
            case LESS -> order < 0;
            case AT_MOST -> order <= 0;
            case GREATER -> order > 0;
            case AT_LEAST -> order >= 0;
            default -> order == 0;
        };
    }
}
