package dev.ringfort.cql.read;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.expression.Accumulator;
import dev.ringfort.cql.expression.Aggregates;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.expression.Total;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate call of a SELECT. The selectors of a group are evaluated with the results of these calls bound after
 * the request's own values, the first call last, so that an aggregate can stand wherever a marker can.
 */
record Aggregation(Expression argument, Supplier<Accumulator> accumulator) {
    /** Notes the calls while a statement's selectors are compiled. For one thread. */
    static final class Calls implements Aggregates {
        private final List<Aggregation> calls = new ArrayList<>();

        List<Aggregation> all() {
            return List.copyOf(calls);
        }

        @Override
        public Expression rowCount() {
            return note(new Expression(Scalar.BLOB, (_, _) -> Bytes.EMPTY), Accumulator.Count::new, Scalar.BIGINT);
        }

        @Override
        public Expression aggregate(Term.Aggregate call, Expression argument) {
            Type type = argument.type();
            return switch (call.function()) {
                case COUNT -> note(argument, Accumulator.Count::new, Scalar.BIGINT);
                case MIN -> note(argument, () -> new Accumulator.Least(SortKey.order(type)), type);
                case MAX ->
                    note(
                            argument,
                            () -> new Accumulator.Least(SortKey.order(type).reversed()),
                            type);
                case SUM, AVG -> note(argument, total(call, type), type);
            };
        }

        private static Supplier<Accumulator> total(Term.Aggregate call, Type type) {
            Supplier<Accumulator> total = type instanceof Scalar scalar
                    ? Total.of(scalar, call.function() == Term.Aggregate.Function.AVG)
                    : null;
            if (total == null) {
                throw new CqlException.Invalid(
                        "%s needs numbers, and its argument is of type %s.".formatted(call.label(), type.cql()));
            }
            return total;
        }

        private Expression note(Expression argument, Supplier<Accumulator> accumulator, Type result) {
            calls.add(new Aggregation(argument, accumulator));
            int fromEnd = calls.size();
            return new Expression(
                    result,
                    (execution, _) -> execution.values().get(execution.values().size() - fromEnd));
        }
    }

    /** The execution in which the selectors see these results. */
    static Execution withResults(Execution execution, List<Accumulator> accumulators) {
        Values bound = execution.values();
        @Nullable Bytes[] values = new Bytes[bound.size() + accumulators.size()];
        Arrays.setAll(
                values,
                i -> i < bound.size()
                        ? bound.get(i)
                        : accumulators.get(values.length - 1 - i).result());
        return execution.with(Values.of(values));
    }
}
