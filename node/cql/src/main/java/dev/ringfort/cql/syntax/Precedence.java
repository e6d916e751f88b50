package dev.ringfort.cql.syntax;

import dev.ringfort.cql.syntax.Term.Arithmetic.Operator;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds the tree for a run of operands and operators: from left to right, with products before sums. For one thread. */
final class Precedence {
    private @Nullable Term sum;
    private Operator pending = Operator.ADD;
    private Term product;

    Precedence(Term first) {
        product = first;
    }

    void append(char symbol, Term operand) {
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

    Term finish() {
        return sum == null ? product : new Term.Arithmetic(pending, sum, product);
    }
}
