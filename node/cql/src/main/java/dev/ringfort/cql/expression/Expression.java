package dev.ringfort.cql.expression;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.plan.Execution;
import org.jspecify.annotations.Nullable;

/** A compiled term. Safe on any thread. */
public record Expression(Type type, Evaluation evaluation) {
    public interface Evaluation {
        /** Gives bytes, null or {@link Values#UNSET}. There is a row only for what a SELECT selects. */
        @Nullable
        Bytes on(Execution execution, @Nullable CurrentRow row);
    }

    /** The evaluation of a literal. */
    record Known(@Nullable Bytes value) implements Evaluation {
        @Override
        public @Nullable Bytes on(Execution execution, @Nullable CurrentRow row) {
            return value;
        }
    }

    static Expression of(Type type, @Nullable Bytes value) {
        return new Expression(type, new Known(value));
    }

    public @Nullable Bytes value(Execution execution) {
        return evaluation.on(execution, null);
    }

    /** The value of something that can be neither null nor unset. */
    public Bytes required(Execution execution, String receiver) {
        Bytes value = value(execution);
        if (value == null || Values.isUnset(value)) {
            throw new CqlException.Invalid(
                    "The value for " + receiver + " cannot be " + (value == null ? "null." : "unset."));
        }
        return value;
    }

    /** The value of an int or bigint that is not null, or {@code otherwise} if it is unset. */
    public long number(Execution execution, String receiver, long otherwise) {
        Bytes value = value(execution);
        if (Values.isUnset(value)) {
            return otherwise;
        }
        if (value == null || value.isEmpty()) {
            throw new CqlException.Invalid("The value for " + receiver + " cannot be null or empty.");
        }
        return Numbers.read(value);
    }
}
