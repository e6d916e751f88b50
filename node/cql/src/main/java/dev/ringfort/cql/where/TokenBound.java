package dev.ringfort.cql.where;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Relation;
import dev.ringfort.cql.syntax.Relation.Operator;
import org.jspecify.annotations.Nullable;

/** A relation on the token of the partition key. */
record TokenBound(Operator operator, Expression token) {
    private static final String RECEIVER = "partition key token";

    static TokenBound compile(Relation relation, Expressions expressions) {
        Layout layout = expressions.layout();
        if (!relation.columns().stream().map(layout::column).toList().equals(layout.partitionKeyColumns())) {
            throw new CqlException.Invalid("token() takes the whole partition key in its order: token("
                    + Layout.names(layout.partitionKeyColumns()) + ").");
        }
        return new TokenBound(relation.operator(), expressions.value(relation.value(), Scalar.BIGINT, RECEIVER));
    }

    /** The part of the range that satisfies it, if any. As an upper bound, the least token means the end of the ring. */
    @Nullable
    TokenRange narrow(@Nullable TokenRange range, Execution execution) {
        Bytes bound = token.required(execution, RECEIVER);
        if (bound.isEmpty()) {
            throw new CqlException.Invalid("A token cannot be empty.");
        }
        if (range == null) {
            return null;
        }
        long value = Numbers.read(bound);
        if (value == Long.MIN_VALUE) {
            return operator == Operator.EQUAL ? null : range;
        }
        long start = range.start().value();
        long end = range.end().value();
        if (!operator.holds(-1)) {
            start = Math.max(start, operator.holds(0) ? value - 1 : value);
        }
        if (!operator.holds(1)) {
            end = Math.min(end, operator.holds(0) ? value : value - 1);
        }
        return start < end ? new TokenRange(new Token(start), new Token(end)) : null;
    }
}
