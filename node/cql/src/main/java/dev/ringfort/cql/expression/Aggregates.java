package dev.ringfort.cql.expression;

import dev.ringfort.cql.syntax.Term;

/** Compiles the aggregate calls in a selector. Each gives an expression for the result over the rows of a group. */
public interface Aggregates {
    /** {@code count(*)}. */
    Expression rowCount();

    /**
     * Refuses an argument of a type that the function does not take.
     *
     * @param argument is to be evaluated on each row, and holds no aggregate itself
     */
    Expression aggregate(Term.Aggregate call, Expression argument);
}
