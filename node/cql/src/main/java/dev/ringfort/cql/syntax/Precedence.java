package dev.ringfort.cql.syntax;

import dev.ringfort.cql.syntax.Term.Arithmetic.Operator;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the tree for a run of operands and operators: from left to right, with products before sums. For one thread. */
final class Precedence {
    private @Nullable Term sum;
    private Operator pending = Operator.ADD;
    private Term product;

    Precedence(Term first) {
        Term subtrahend = subtrahend(first);
        product = subtrahend == null ? first : minuend(first);
        if (subtrahend != null) {
            append('-', subtrahend);
        }
    }

    void append(char symbol, Term operand) {
        Term subtrahend = subtrahend(operand);
        if (subtrahend != null) {
            append(symbol, minuend(operand));
            append('-', subtrahend);
            return;
        }
        Operator operator = Arrays.stream(Operator.values())
                .filter(each -> each.symbol() == symbol)
                .findAny()
                .orElseThrow();
        if (operator == Operator.ADD || operator == Operator.SUBTRACT) {
            sum = finish();
            pending = operator;
            product = operand;
        } else {
            product = new Term.Arithmetic(operator, product, operand);
        }
    }

    /** The grammar reads {@code (a) - b} as a hint that {@code -b} is of the user type a, which no number is. */
    private static @Nullable Term subtrahend(Term operand) {
        if (!(operand instanceof Term.Hinted(TypeName.User _, Term negative))) {
            return null;
        }
        return switch (negative) {
            case Term.Negation(Term term) -> term;
            case Term.Constant(var kind, String text)
            when kind != Term.Constant.Kind.STRING && text.startsWith("-") ->
                new Term.Constant(kind, text.substring(1));
            default -> null;
        };
    }

    private static Term minuend(Term operand) {
        var name = (TypeName.User) ((Term.Hinted) operand).type();
        Term inner = name.keyspace() == null
                ? new Term.ColumnName(name.name())
                : new Term.Field(new Term.ColumnName(name.keyspace()), name.name());
        return new Term.Tuple(List.of(inner));
    }

    Term finish() {
        return sum == null ? product : new Term.Arithmetic(pending, sum, product);
    }
}
