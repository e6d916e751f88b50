package dev.ringfort.cql.expression;

import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.literal.Literals;
import dev.ringfort.cql.syntax.Term;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A term whose names are resolved, but whose type may still depend on where it stands. */
interface Operand {
    /** What every marker in a selector is called. */
    String SELECTION = "[selection]";

    Term term();

    /** The type that it has by itself, if it has one. */
    default @Nullable Type ownType() {
        return null;
    }

    /** The type that it takes where any would do. */
    default @Nullable Type preferredType() {
        return ownType();
    }

    Fit fit(Type wanted);

    /**
     * Compiles it as a value of the type, or says why it is none.
     *
     * @param receiver what it is the value of; names an anonymous marker
     */
    Expression as(Type wanted, String receiver);

    /** Compiles it where nothing gives it a type. */
    default Expression alone() {
        return as(known(ownType()), SELECTION);
    }

    default Type known(@Nullable Type type) {
        if (type == null) {
            throw new CqlException.Invalid(
                    "The type of %s is not known. Give it one, as in (int) 1.".formatted(term().label()));
        }
        return type;
    }

    default CqlException mismatch(Type wanted, String receiver) {
        return new CqlException.Invalid(
                "%s is not of type %s, which %s needs.".formatted(term().label(), wanted.cql(), receiver));
    }

    /** One whose type is settled. */
    record Typed(Term term, Expression expression) implements Operand {
        @Override
        public Type ownType() {
            return expression.type();
        }

        @Override
        public Fit fit(Type wanted) {
            return Fit.of(expression.type(), wanted);
        }

        @Override
        public Expression as(Type wanted, String receiver) {
            if (fit(wanted) == Fit.NONE) {
                throw mismatch(wanted, receiver);
            }
            return new Expression(wanted, expression.evaluation());
        }
    }

    record Literal(Term.Constant term) implements Operand {
        @Override
        public Type preferredType() {
            return Literals.preferredType(term);
        }

        @Override
        public Fit fit(Type wanted) {
            if (!Literals.fits(term.kind(), wanted)) {
                return Fit.NONE;
            }
            return wanted.equals(preferredType()) ? Fit.EXACT : Fit.LOOSE;
        }

        @Override
        public Expression as(Type wanted, String receiver) {
            return Expression.of(wanted, Literals.value(term, wanted, receiver));
        }
    }

    /** One that becomes a value of whatever type is wanted: null, a marker or {@code from_json}. */
    record Open(Term term, BiFunction<Type, String, Expression> compile) implements Operand {
        @Override
        public Fit fit(Type wanted) {
            return Fit.LOOSE;
        }

        @Override
        public Expression as(Type wanted, String receiver) {
            return compile.apply(wanted, receiver);
        }
    }

    /**
     * {@code (type) term}.
     *
     * @param converts whether the term is made a value of the hinted type, and not of the type that is wanted
     */
    record Hint(Term term, Type ownType, Operand inner, boolean converts) implements Operand {
        @Override
        public Fit fit(Type wanted) {
            return Fit.of(ownType, wanted);
        }

        @Override
        public Expression as(Type wanted, String receiver) {
            if (fit(wanted) == Fit.NONE) {
                throw mismatch(wanted, receiver);
            }
            if (inner.fit(ownType) == Fit.NONE) {
                throw inner.mismatch(ownType, "its type hint");
            }
            return new Expression(
                    wanted, inner.as(converts ? ownType : wanted, receiver).evaluation());
        }
    }

    /** {@code (term)}, which is a tuple of one field where a tuple is wanted, and otherwise the term itself. */
    record Parenthesized(Term term, Operand inner, Operand tuple) implements Operand {
        @Override
        public @Nullable Type ownType() {
            return inner.ownType();
        }

        @Override
        public @Nullable Type preferredType() {
            return inner.preferredType();
        }

        @Override
        public Fit fit(Type wanted) {
            return meaning(wanted).fit(wanted);
        }

        @Override
        public Expression as(Type wanted, String receiver) {
            return meaning(wanted).as(wanted, receiver);
        }

        private Operand meaning(Type wanted) {
            Type own = inner.ownType();
            return wanted instanceof Type.TupleOf && (own == null || Fit.of(own, wanted) == Fit.NONE) ? tuple : inner;
        }
    }
}
