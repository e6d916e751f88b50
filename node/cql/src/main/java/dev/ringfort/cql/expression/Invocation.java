package dev.ringfort.cql.expression;

import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.syntax.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A call of a function or operator. The overload is chosen by the arguments and by the type that is wanted, once for
 * each such type, so that nested calls cost no more than their number. For one thread.
 */
final class Invocation implements Operand {
    private final Term term;
    private final String name;
    private final List<Builtin> overloads;
    private final List<Operand> arguments;
    /** The best overloads if any result will do. */
    private final List<Builtin> unbound;

    private final Map<Type, List<Builtin>> byResult = new HashMap<>();

    /** @param name the function's, as Cassandra has it in the names of markers */
    Invocation(Term term, String name, List<Builtin> overloads, List<Operand> arguments) {
        this.term = term;
        this.name = name;
        this.overloads = overloads;
        this.arguments = arguments;
        this.unbound = best(null);
        if (unbound.isEmpty()) {
            throw new CqlException.Invalid(
                    "The arguments of %s do not fit: it takes %s.".formatted(term.label(), signatures()));
        }
    }

    @Override
    public Term term() {
        return term;
    }

    @Override
    public @Nullable Type ownType() {
        return unbound.size() == 1 ? unbound.getFirst().result() : null;
    }

    @Override
    public Fit fit(Type wanted) {
        Type own = ownType();
        if (own != null && Fit.of(own, wanted) == Fit.EXACT) {
            return Fit.EXACT;
        }
        return byResult.computeIfAbsent(wanted, this::best).isEmpty() ? Fit.NONE : Fit.LOOSE;
    }

    @Override
    public Expression as(Type wanted, String receiver) {
        List<Builtin> candidates = byResult.computeIfAbsent(wanted, this::best);
        if (candidates.isEmpty()) {
            throw mismatch(wanted, receiver);
        }
        Builtin chosen = candidates.size() == 1 ? candidates.getFirst() : withOperandsOf(wanted, candidates);
        List<Expression> compiled = IntStream.range(0, arguments.size())
                .mapToObj(i -> arguments.get(i).as(chosen.parameters().get(i), "arg" + i + "(system." + name + ")"))
                .toList();
        return new Expression(wanted, chosen.bind(name, term, compiled));
    }

    /** The first overload that fits exactly, or else all that fit. */
    private List<Builtin> best(@Nullable Type wanted) {
        List<Builtin> loose = new ArrayList<>();
        for (Builtin overload : overloads) {
            if (wanted != null && Fit.of(overload.result(), wanted) == Fit.NONE) {
                continue;
            }
            Fit fit = fitOfArguments(overload.parameters());
            if (fit == Fit.EXACT) {
                return List.of(overload);
            }
            if (fit == Fit.LOOSE) {
                loose.add(overload);
            }
        }
        return loose;
    }

    private Fit fitOfArguments(List<Type> parameters) {
        Fit fit = parameters.size() == arguments.size() ? Fit.EXACT : Fit.NONE;
        for (int i = 0; i < parameters.size() && fit != Fit.NONE; i++) {
            fit = fit.and(arguments.get(i).fit(parameters.get(i)));
        }
        return fit;
    }

    /** Arithmetic on literals is done in the type that is wanted. A marker's type is never guessed. */
    private Builtin withOperandsOf(Type wanted, List<Builtin> candidates) {
        boolean guessable = (term instanceof Term.Arithmetic || term instanceof Term.Negation)
                && arguments.stream().noneMatch(argument -> argument.term() instanceof Term.Marker);
        return candidates.stream()
                .filter(overload -> guessable && overload.parameters().stream().allMatch(wanted::equals))
                .findFirst()
                .orElseThrow(() -> new CqlException.Invalid(
                        "%s can be read in more than one way. Give its arguments types, as in (int) ?."
                                .formatted(term.label())));
    }

    private String signatures() {
        return term instanceof Term.Arithmetic
                ? "two numbers; or, for + and -, a timestamp or date and a duration; or, for +, two texts"
                : overloads.stream().map(Builtin::describeParameters).collect(Collectors.joining(" or "));
    }
}
