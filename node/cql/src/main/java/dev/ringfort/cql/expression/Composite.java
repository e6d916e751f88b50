package dev.ringfort.cql.expression;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A literal that has parts: a collection, vector, tuple or value of a user type. For one thread. */
final class Composite implements Operand {
    private final Term term;
    private final Function<Type, @Nullable List<Operand>> parts;
    private final @Nullable Type ownType;
    private final @Nullable Type preferredType;
    private final boolean selected;

    private Composite(
            Term term, List<Operand> typical, Function<Type, @Nullable List<Operand>> parts, boolean selected) {
        this.term = term;
        this.parts = parts;
        this.ownType = inferred(term, typical, Operand::ownType);
        this.preferredType = ownType != null ? ownType : inferred(term, typical, Operand::preferredType);
        this.selected = selected;
    }

    /** A list, vector, set, map or tuple. A map's keys and values come in turn. */
    static Composite of(Term term, List<Operand> parts, boolean selected) {
        return new Composite(term, parts, wanted -> hasShape(term, parts.size(), wanted) ? parts : null, selected);
    }

    /**
     * Values by the names of their fields.
     *
     * @param asMap in a selector, gives the keys and values if the names are those of columns
     */
    static Composite ofFields(
            Term term, Map<String, Operand> fields, Operand absent, @Nullable Supplier<List<Operand>> asMap) {
        return new Composite(
                term,
                List.of(),
                wanted -> switch (wanted) {
                    case Type.UserDefined user -> inOrder(fields, user, absent);
                    case Type.MapOf _ when asMap != null -> asMap.get();
                    default -> null;
                },
                asMap != null);
    }

    @Override
    public Term term() {
        return term;
    }

    @Override
    public @Nullable Type ownType() {
        return ownType;
    }

    @Override
    public @Nullable Type preferredType() {
        return preferredType;
    }

    @Override
    public Fit fit(Type wanted) {
        List<Operand> operands = parts.apply(wanted);
        if (operands == null) {
            return Fit.NONE;
        }
        Fit fit = operands.isEmpty() ? Fit.LOOSE : Fit.EXACT;
        for (int i = 0; i < operands.size() && fit != Fit.NONE; i++) {
            fit = fit.and(operands.get(i).fit(wanted.part(i)));
        }
        return fit;
    }

    @Override
    public Expression as(Type wanted, String receiver) {
        List<Operand> operands = parts.apply(wanted);
        if (operands == null) {
            throw mismatch(wanted, receiver);
        }
        List<Expression> compiled = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            compiled.add(operands.get(i).as(wanted.part(i), selected ? receiver : partName(wanted, i, receiver)));
        }
        var joining = new Joining(wanted, receiver, selected);
        if (compiled.stream().allMatch(part -> part.evaluation() instanceof Expression.Known)) {
            return Expression.of(
                    wanted, joining.join(compiled, part -> ((Expression.Known) part.evaluation()).value()));
        }
        return new Expression(
                wanted,
                (execution, row) ->
                        joining.join(compiled, part -> part.evaluation().on(execution, row)));
    }

    /** @param selected whether a list may hold null, as one in a result may */
    private record Joining(Type type, String receiver, boolean selected) {
        Bytes join(List<Expression> parts, Function<Expression, @Nullable Bytes> evaluate) {
            List<@Nullable Bytes> values = new ArrayList<>(parts.size());
            long size = 0;
            for (Expression part : parts) {
                Bytes value = evaluate.apply(part);
                if (Values.isUnset(value)) {
                    throw invalid("no part of it can be unset");
                }
                size += value == null ? 0 : value.length();
                if (size > Limits.WRITE_BYTES) {
                    throw invalid("it is larger than the limit of " + Limits.WRITE_BYTES + " bytes");
                }
                values.add(value);
            }
            try {
                return selected && type instanceof Type.ListOf ? Parts.ofElements(values, 1) : Parts.join(type, values);
            } catch (MalformedException wrong) {
                throw invalid(String.valueOf(wrong.getMessage()));
            }
        }

        private CqlException invalid(String reason) {
            return new CqlException.Invalid(
                    "The value for %s is not a valid %s: %s.".formatted(receiver, type.cql(), reason));
        }
    }

    private static boolean hasShape(Term term, int size, Type wanted) {
        return switch (wanted) {
            case Type.ListOf _ -> term instanceof Term.ListLiteral;
            case Type.VectorOf vector -> term instanceof Term.ListLiteral && size == vector.dimensions();
            case Type.SetOf _ -> term instanceof Term.SetLiteral;
            case Type.MapOf _ -> term instanceof Term.MapLiteral || (term instanceof Term.SetLiteral && size == 0);
            case Type.TupleOf _, Type.UserDefined _ -> term instanceof Term.Tuple && size <= wanted.fieldCount();
            case Scalar _ -> false;
        };
    }

    private static List<Operand> inOrder(Map<String, Operand> fields, Type.UserDefined type, Operand absent) {
        for (String name : fields.keySet()) {
            if (type.indexOf(name) < 0) {
                throw Selections.noField(type, name);
            }
        }
        return type.fields().stream()
                .map(field -> fields.getOrDefault(field.name(), absent))
                .toList();
    }

    /** As Cassandra names a marker that stands for the part. */
    private static String partName(Type type, int index, String whole) {
        return switch (type) {
            case Type.TupleOf _ -> whole + "[" + index + "]";
            case Type.UserDefined user -> whole + "." + user.fields().get(index).name();
            case Type.MapOf _ when index % 2 == 0 -> "key(" + whole + ")";
            default -> "value(" + whole + ")";
        };
    }

    /** A collection goes by the first of its elements that has a type, and a tuple needs one for every field. */
    private static @Nullable Type inferred(Term term, List<Operand> parts, Function<Operand, @Nullable Type> typeOf) {
        List<Type> types = new ArrayList<>();
        for (Operand part : parts) {
            Type type = typeOf.apply(part);
            if (type != null) {
                types.add(type.freeze());
            }
        }
        if (types.isEmpty()) {
            return null;
        }
        return switch (term) {
            case Term.ListLiteral _ -> new Type.ListOf(widest(types), true);
            case Term.SetLiteral _ -> new Type.SetOf(widest(types), true);
            case Term.MapLiteral _
            when types.size() == parts.size() -> new Type.MapOf(types.get(0), types.get(1), true);
            case Term.Tuple _ when types.size() == parts.size() -> new Type.TupleOf(types);
            default -> null;
        };
    }

    private static Type widest(List<Type> types) {
        return types.getFirst() == Scalar.ASCII && types.contains(Scalar.TEXT) ? Scalar.TEXT : types.getFirst();
    }
}
