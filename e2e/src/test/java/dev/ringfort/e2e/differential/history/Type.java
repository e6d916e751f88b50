package dev.ringfort.e2e.differential.history;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Predicate;

/** The type of a column or of a part of one. */
sealed interface Type permits Scalar, UserType, Type.ListOf, Type.SetOf, Type.MapOf, Type.TupleOf, Type.VectorOf {
    /** Without an outer {@code frozen}. */
    String cql();

    List<Type> parts();

    /** Whether a column of this type, unless it is frozen, has a cell for each element or field. */
    default boolean canBeUnfrozen() {
        return isCollection() || this instanceof UserType;
    }

    default boolean isCollection() {
        return this instanceof ListOf || this instanceof SetOf || this instanceof MapOf;
    }

    default String frozen() {
        return canBeUnfrozen() ? "frozen<" + cql() + ">" : cql();
    }

    default boolean contains(Predicate<Type> kind) {
        return kind.test(this) || parts().stream().anyMatch(part -> part.contains(kind));
    }

    /** Durations have no order, so they cannot be in a key or a set. */
    default boolean isOrdered() {
        return !contains(Scalar.DURATION::equals);
    }

    record ListOf(Type element) implements Type {
        @Override
        public String cql() {
            return "list<" + element.frozen() + ">";
        }

        @Override
        public List<Type> parts() {
            return List.of(element);
        }
    }

    record SetOf(Type element) implements Type {
        @Override
        public String cql() {
            return "set<" + element.frozen() + ">";
        }

        @Override
        public List<Type> parts() {
            return List.of(element);
        }
    }

    record MapOf(Type key, Type value) implements Type {
        @Override
        public String cql() {
            return "map<" + key.frozen() + ", " + value.frozen() + ">";
        }

        @Override
        public List<Type> parts() {
            return List.of(key, value);
        }
    }

    record TupleOf(List<Type> parts) implements Type {
        @Override
        public String cql() {
            return parts.stream().map(Type::frozen).collect(joining(", ", "tuple<", ">"));
        }
    }

    record VectorOf(Scalar element, int dimension) implements Type {
        @Override
        public String cql() {
            return "vector<" + element.cql() + ", " + dimension + ">";
        }

        @Override
        public List<Type> parts() {
            return List.of(element);
        }
    }
}
