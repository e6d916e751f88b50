package dev.ringfort.cql.expression;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.plan.Context;
import dev.ringfort.cql.syntax.Term;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One overload of a built-in function or operator. A body that throws a {@link MalformedException} makes the request
 * invalid; one whose result cannot be computed makes it a function failure.
 *
 * @param ifNull the result if an argument is null
 */
record Builtin(
        List<Type> parameters,
        Type result,
        Body body,
        @Nullable Bytes ifNull) {
    interface Body {
        @Nullable
        Bytes apply(List<Bytes> arguments, Context context);
    }

    Builtin(List<Type> parameters, Type result, Body body) {
        this(parameters, result, body, null);
    }

    /** A function of values that mean nothing when they are empty, and then give null. */
    static Builtin ofMeaningful(List<Type> parameters, Type result, Function<List<Bytes>, @Nullable Bytes> body) {
        return new Builtin(
                parameters, result, (arguments, _) -> arguments.contains(Bytes.EMPTY) ? null : body.apply(arguments));
    }

    static Builtin unary(Type parameter, Type result, Function<Bytes, @Nullable Bytes> body) {
        return ofMeaningful(List.of(parameter), result, arguments -> body.apply(arguments.getFirst()));
    }

    static Builtin binary(Type left, Type right, Type result, BinaryOperator<Bytes> body) {
        return ofMeaningful(
                List.of(left, right), result, arguments -> body.apply(arguments.getFirst(), arguments.getLast()));
    }

    /** @param call names it in an error */
    Expression.Evaluation bind(String name, Term call, List<Expression> arguments) {
        return (execution, row) -> {
            List<Bytes> values = new ArrayList<>(arguments.size());
            for (Expression argument : arguments) {
                Bytes value = argument.evaluation().on(execution, row);
                if (Values.isUnset(value)) {
                    throw new CqlException.Invalid("An argument of " + call.label() + " cannot be unset.");
                }
                if (value != null) {
                    values.add(value);
                }
            }
            return values.size() < arguments.size() ? ifNull : apply(name, call, values, execution.context());
        };
    }

    private @Nullable Bytes apply(String name, Term call, List<Bytes> values, Context context) {
        try {
            return body.apply(values, context);
        } catch (MalformedException wrong) {
            throw new CqlException.Invalid(
                    "%s gives no %s: %s.".formatted(call.label(), result.cql(), wrong.getMessage()));
        } catch (ArithmeticException | DateTimeException | Failure failure) {
            throw new CqlException.FunctionFailure(
                    "%s failed: %s.".formatted(call.label(), failure.getMessage()),
                    name,
                    parameters.stream().map(Type::cql).toList());
        }
    }

    String describeParameters() {
        return parameters.stream().map(Type::cql).collect(Collectors.joining(", ", "(", ")"));
    }

    /** Says why a body has no result for its arguments. */
    static final class Failure extends RuntimeException {
        Failure(String reason) {
            super(reason, null, false, false);
        }
    }
}
