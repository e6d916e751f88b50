package dev.ringfort.cql.expression;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellKind;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.literal.Literals;
import dev.ringfort.cql.plan.Compilation;
import dev.ringfort.cql.syntax.Term;
import dev.ringfort.cql.syntax.Unsupported;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compiles the terms of a statement about one table. */
public record Expressions(Compilation compilation, Layout layout) {
    /**
     * A term that is to be a value of the type.
     *
     * @param receiver what it is the value of; names an anonymous marker
     */
    public Expression value(Term term, Type type, String receiver) {
        return switch (term) {
            case Term.Constant literal -> {
                Bytes value = Literals.value(literal, type, receiver);
                yield new Expression(type, (_, _) -> value);
            }
            case Term.Null _ -> new Expression(type, (_, _) -> null);
            case Term.Marker marker -> {
                compilation.declare(marker, layout.table(), receiver, type);
                int index = marker.index();
                yield new Expression(type, (execution, _) -> execution.values().get(index));
            }
            case Term.Tuple(List<Term> elements)
            when elements.size() == 1 -> value(elements.getFirst(), type, receiver);
            default -> {
                Expression typed = selfTyped(term, receiver);
                if (typed == null || !canStandFor(typed.type(), type)) {
                    throw new CqlException.Invalid(
                            "%s is not of type %s, which %s needs.".formatted(term.label(), type.cql(), receiver));
                }
                yield typed;
            }
        };
    }

    public @Nullable Expression optional(@Nullable Term term, Type type, String receiver) {
        return term == null ? null : value(term, type, receiver);
    }

    /** A term that a SELECT selects. */
    public Expression selector(Term term) {
        Expression typed = selfTyped(term, "[selection]");
        if (typed == null) {
            throw new CqlException.Invalid(
                    "The type of %s is not known. Give it one, as in (int) 1.".formatted(term.label()));
        }
        return typed;
    }

    /** A term that a SELECT selects, in which aggregates may stand. */
    public Selected select(Term term, Aggregates aggregates) {
        return new Selected(
                term instanceof Term.RowCount ? aggregates.rowCount() : selector(term),
                layout.table().columns());
    }

    /** Null for a term that takes its type from where it stands. */
    private @Nullable Expression selfTyped(Term term, String receiver) {
        return switch (term) {
            case Term.Constant _, Term.Null _, Term.Marker _ -> null;
            case Term.ColumnName(String name) -> {
                Column column = layout.column(name);
                int slot = layout.slot(column);
                yield new Expression(
                        column.type(), (_, row) -> requireNonNull(row).value(slot));
            }
            case Term.Hinted(var name, Term inner) -> {
                Type type = compilation.type(name, layout.table().keyspace());
                yield new Expression(type, value(inner, type, receiver).evaluation());
            }
            case Term.Tuple(List<Term> elements) -> {
                if (elements.size() != 1) {
                    throw Unsupported.feature("tuples as values");
                }
                yield selfTyped(elements.getFirst(), receiver);
            }
            case Term.CellTime time -> cellTime(time);
            case Term.Call call -> call(call);
            default -> throw Unsupported.feature("terms such as " + term.label());
        };
    }

    private Expression cellTime(Term.CellTime time) {
        Column column = layout.column(time.of().label());
        if (column.isPrimaryKey()) {
            throw new CqlException.Invalid(
                    time.label() + " has no value: the columns of the primary key are not cells.");
        }
        boolean ttl = time.aspect() == Term.CellTime.Aspect.TTL;
        return new Expression(ttl ? Scalar.INT : Scalar.BIGINT, (execution, row) -> {
            CellReader cell = requireNonNull(row).cell(column);
            if (cell == null || (ttl && cell.kind() != CellKind.EXPIRING)) {
                return null;
            }
            return ttl ? Numbers.ofInt((int) (cell.deadline() - execution.now())) : Numbers.ofLong(cell.timestamp());
        });
    }

    private Expression call(Term.Call call) {
        List<Term> terms = call.arguments();
        List<@Nullable Expression> typed = new ArrayList<>();
        for (int i = 0; i < terms.size(); i++) {
            typed.add(selfTyped(terms.get(i), argumentName(call, i)));
        }
        Builtin function = choose(call, typed);
        List<Expression> arguments = new ArrayList<>();
        for (int i = 0; i < terms.size(); i++) {
            Expression known = typed.get(i);
            arguments.add(
                    known != null
                            ? known
                            : value(terms.get(i), function.parameters().get(i), argumentName(call, i)));
        }
        return new Expression(
                function.result(), (execution, row) -> function.call(call.function(), arguments, execution, row));
    }

    private static String argumentName(Term.Call call, int index) {
        return "arg" + index + "(system." + call.function() + ")";
    }

    /** The first overload that takes the arguments. */
    private Builtin choose(Term.Call call, List<@Nullable Expression> typed) {
        List<Builtin> overloads = Builtins.named(call.function(), layout);
        for (Builtin overload : overloads) {
            List<Type> parameters = overload.parameters();
            if (parameters.size() == typed.size()
                    && IntStream.range(0, typed.size())
                            .allMatch(i ->
                                    takes(parameters.get(i), call.arguments().get(i), typed.get(i)))) {
                return overload;
            }
        }
        throw new CqlException.Invalid("The arguments of %s do not fit: it takes %s."
                .formatted(
                        call.label(),
                        overloads.stream().map(Builtin::describeParameters).collect(Collectors.joining(" or "))));
    }

    private static boolean takes(Type parameter, Term term, @Nullable Expression typed) {
        if (typed != null) {
            return canStandFor(typed.type(), parameter);
        }
        return !(term instanceof Term.Constant literal) || Literals.fits(literal.kind(), parameter);
    }

    /** Whether every value of one type is also a value of the other, as it is. */
    private static boolean canStandFor(Type actual, Type wanted) {
        return actual.equals(wanted)
                || (wanted instanceof Scalar scalar
                        && switch (scalar) {
                            case BLOB -> true;
                            case TEXT -> actual == Scalar.ASCII;
                            case UUID -> actual == Scalar.TIMEUUID;
                            case BIGINT -> actual == Scalar.TIMESTAMP;
                            case TIMESTAMP -> actual == Scalar.BIGINT;
                            case VARINT -> actual == Scalar.INT || actual == Scalar.BIGINT;
                            default -> false;
                        });
    }
}
