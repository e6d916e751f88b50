package dev.ringfort.cql.write;

import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Modification;
import dev.ringfort.cql.syntax.Term;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The compiled USING clause of a write. */
record Attributes(
        @Nullable Expression ttl,
        @Nullable Expression timestamp,
        @Nullable Expression key) {
    static Attributes compile(Modification.Using using, Expressions expressions) {
        return new Attributes(
                expressions.optional(using.ttl(), Scalar.INT, "[ttl]"),
                expressions.optional(using.timestamp(), Scalar.BIGINT, "[timestamp]"),
                using.idempotencyKey() == null ? null : key(using.idempotencyKey(), expressions));
    }

    /** A key is bytes: those of a blob, or else of the text. A literal number or uuid counts as its text. */
    private static Expression key(Term key, Expressions expressions) {
        String name = "[idempotency_key]";
        return switch (key) {
            case Term.Constant constant
            when constant.kind() == Term.Constant.Kind.HEX -> expressions.value(key, Scalar.BLOB, name);
            case Term.Constant constant
            when constant.kind() != Term.Constant.Kind.STRING ->
                expressions.value(
                        new Term.Constant(
                                Term.Constant.Kind.STRING, constant.text().toLowerCase(Locale.ROOT)),
                        Scalar.TEXT,
                        name);
            case Term.Call _ ->
                throw new CqlException.Invalid(
                        "An idempotency key must be the same in a retry, so it cannot come from a function. Choose it in the client.");
            default -> expressions.value(key, Scalar.TEXT, name);
        };
    }

    long timestamp(Execution execution, long otherwise) {
        long value = timestamp == null ? otherwise : timestamp.number(execution, "TIMESTAMP", otherwise);
        if (value == Long.MIN_VALUE) {
            throw new CqlException.Invalid("A TIMESTAMP must be greater than " + Long.MIN_VALUE + ".");
        }
        return value;
    }

    /** In seconds. Zero, and null too, mean that the write never expires, whatever the table's default. */
    int ttl(Execution execution, int otherwise) {
        if (ttl == null) {
            return otherwise;
        }
        long value = ttl.value(execution) == null ? 0 : ttl.number(execution, "TTL", otherwise);
        if (value < 0 || value > Limits.TTL) {
            throw new CqlException.Invalid(
                    "A TTL must be from 0 to %d seconds (20 years), not %d.".formatted(Limits.TTL, value));
        }
        return (int) value;
    }
}
