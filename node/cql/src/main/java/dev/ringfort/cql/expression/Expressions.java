package dev.ringfort.cql.expression;

import dev.ringfort.core.type.Type;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Compilation;
import dev.ringfort.cql.syntax.Term;
import org.jspecify.annotations.Nullable;

/** Compiles the terms of a statement about one table. */
public record Expressions(Compilation compilation, Layout layout) {
    /**
     * A term that is to be a value of the type.
     *
     * @param receiver what it is the value of; names an anonymous marker
     */
    public Expression value(Term term, Type type, String receiver) {
        return new Analysis(this, null).operand(term).as(type, receiver);
    }

    public @Nullable Expression optional(@Nullable Term term, Type type, String receiver) {
        return term == null ? null : value(term, type, receiver);
    }

    /** A term that a SELECT selects, in which aggregates may stand. */
    public Selected select(Term term, Aggregates aggregates) {
        var analysis = new Analysis(this, aggregates);
        Expression expression = analysis.operand(term).alone();
        return new Selected(expression, analysis.columns(), analysis.label(term));
    }
}
