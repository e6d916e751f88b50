package dev.ringfort.cql.expression;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.plan.Context;
import dev.ringfort.cql.plan.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One overload of a built-in function. Its result is null if an argument is. */
record Builtin(List<Type> parameters, Type result, Body body) {
    interface Body {
        @Nullable
        Bytes apply(List<Bytes> arguments, Context context);
    }

    @Nullable
    Bytes call(String name, List<Expression> arguments, Execution execution, @Nullable CurrentRow row) {
        List<Bytes> values = new ArrayList<>(arguments.size());
        for (Expression argument : arguments) {
            Bytes value = argument.evaluation().on(execution, row);
            if (value == null) {
                return null;
            }
            if (Values.isUnset(value)) {
                throw new CqlException.Invalid("An argument of " + name + " cannot be unset.");
            }
            values.add(value);
        }
        try {
            return body.apply(values, execution.context());
        } catch (MalformedException | ArithmeticException wrong) {
            throw new CqlException.Invalid(
                    "%s cannot make a %s of its argument: %s.".formatted(name, result.cql(), wrong.getMessage()));
        }
    }

    String describeParameters() {
        return parameters.stream().map(Type::cql).collect(Collectors.joining(", ", "(", ")"));
    }
}
