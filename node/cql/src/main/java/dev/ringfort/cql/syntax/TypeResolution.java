package dev.ringfort.cql.syntax;

import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns type names into the types of one keyspace, by Cassandra's rules on nesting and freezing. */
record TypeResolution(String keyspace, Function<String, Type.@Nullable UserDefined> userTypes) {
    Type resolve(TypeName name) {
        Type type = resolve(name, false);
        TypeBounds.require("The type", List.of(type));
        return type;
    }

    private Type resolve(TypeName name, boolean frozen) {
        return switch (name) {
            case TypeName.Native(Scalar type) -> type;
            case TypeName.ListOf(TypeName element) -> new Type.ListOf(element(element, name, frozen), frozen);
            case TypeName.SetOf(TypeName element) -> new Type.SetOf(key(element, name, frozen), frozen);
            case TypeName.MapOf(TypeName key, TypeName value) ->
                new Type.MapOf(key(key, name, frozen), element(value, name, frozen), frozen);
            case TypeName.TupleOf(List<TypeName> elements) ->
                new Type.TupleOf(
                        elements.stream().map(each -> element(each, name, true)).toList());
            case TypeName.VectorOf(TypeName element, int dimensions) ->
                new Type.VectorOf(part(element, name, false), dimensions);
            case TypeName.Frozen(TypeName.Native _) ->
                throw new CqlException.Syntax(name.cql() + " is not a type: only types that have parts can be frozen.");
            case TypeName.Frozen(TypeName inner) -> resolve(inner, true);
            case TypeName.User user -> userType(user, frozen);
        };
    }

    private Type element(TypeName name, TypeName whole, boolean frozen) {
        Type type = part(name, whole, frozen);
        if (type.isMultiCell()) {
            throw new CqlException.Invalid("What a collection holds must be frozen. In %s, write frozen<%s>."
                    .formatted(whole.cql(), name.cql()));
        }
        return type;
    }

    private Type part(TypeName name, TypeName whole, boolean frozen) {
        Type type = resolve(name, frozen);
        if (type == Scalar.COUNTER) {
            throw new CqlException.Invalid("A counter cannot be part of another type, as in " + whole.cql() + ".");
        }
        return type;
    }

    private Type key(TypeName name, TypeName whole, boolean frozen) {
        Type type = element(name, whole, frozen);
        if (type == Scalar.DURATION) {
            throw new CqlException.Invalid(
                    "Durations have no order, so they cannot be the elements of a set or the keys of a map, as in "
                            + whole.cql() + ".");
        }
        return type;
    }

    private Type userType(TypeName.User user, boolean frozen) {
        if (user.keyspace() != null && !user.keyspace().equals(keyspace)) {
            throw new CqlException.Invalid(
                    "The type %s cannot be used in the keyspace %s: a user type serves only its own keyspace."
                            .formatted(user.cql(), keyspace));
        }
        Type.UserDefined type = userTypes.apply(user.name());
        if (type == null) {
            throw new CqlException.Invalid("Unknown type %s.%s. Check its spelling, or CREATE TYPE it first."
                    .formatted(keyspace, user.name()));
        }
        return new Type.UserDefined(type.keyspace(), type.name(), type.fields(), frozen);
    }
}
