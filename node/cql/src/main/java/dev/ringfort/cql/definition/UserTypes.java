package dev.ringfort.cql.definition;

import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.syntax.TypeBounds;
import dev.ringfort.cql.syntax.TypeName;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** User types within other types. Each use holds a copy of the definition, so a change must reach them all. */
final class UserTypes {

    private UserTypes() {}

    static Type resolve(TypeName name, Keyspace keyspace) {
        return name.resolve(keyspace.name(), user -> keyspace.types().get(user));
    }

    /** Whether the type is the named user type, or holds it at any depth. */
    static boolean uses(Type type, String name) {
        return (type instanceof Type.UserDefined user && user.name().equals(name))
                || type.parts().stream().anyMatch(part -> uses(part, name));
    }

    /** The keyspace with a new definition of one type, wherever it is used. */
    static Keyspace replace(Keyspace keyspace, Type.UserDefined changed) {
        UnaryOperator<Type> replacing = type -> rewrite(
                type,
                user -> user.name().equals(changed.name())
                        ? new Type.UserDefined(user.keyspace(), user.name(), changed.fields(), user.frozen())
                        : user);
        Keyspace next = keyspace;
        for (Type.UserDefined type : keyspace.types().values()) {
            if (uses(type, changed.name())) {
                var rewritten = (Type.UserDefined) replacing.apply(type);
                requireBounded(rewritten);
                next = next.with(rewritten);
            }
        }
        for (Table table : keyspace.tables().values()) {
            if (table.columns().stream().anyMatch(column -> uses(column.type(), changed.name()))) {
                Table rewritten = table.withColumns(
                        table.columns().stream()
                                .map(column -> column.withType(replacing.apply(column.type())))
                                .toList(),
                        table.dropped());
                requireBounded(rewritten);
                next = next.with(rewritten);
            }
        }
        return next;
    }

    /** The type with a tuple for each user type, so that it no longer depends on them. */
    static Type asTuples(Type type) {
        return rewrite(
                type,
                user -> new Type.TupleOf(user.parts().stream().map(Type::freeze).toList()));
    }

    /** Rewrites each user type, the innermost first. */
    private static Type rewrite(Type type, Function<Type.UserDefined, Type> change) {
        return switch (type) {
            case Scalar _ -> type;
            case Type.ListOf(Type element, boolean frozen) -> new Type.ListOf(rewrite(element, change), frozen);
            case Type.SetOf(Type element, boolean frozen) -> new Type.SetOf(rewrite(element, change), frozen);
            case Type.MapOf(Type key, Type value, boolean frozen) ->
                new Type.MapOf(rewrite(key, change), rewrite(value, change), frozen);
            case Type.VectorOf(Type element, int dimensions) -> new Type.VectorOf(rewrite(element, change), dimensions);
            case Type.TupleOf(List<Type> elements) ->
                new Type.TupleOf(elements.stream()
                        .map(element -> rewrite(element, change))
                        .toList());
            case Type.UserDefined user ->
                change.apply(new Type.UserDefined(
                        user.keyspace(),
                        user.name(),
                        user.fields().stream()
                                .map(field -> new Type.Field(field.name(), rewrite(field.type(), change)))
                                .toList(),
                        user.frozen()));
        };
    }

    static void requireBounded(Table table) {
        TypeBounds.require(
                "Table " + table.qualifiedName(),
                table.columns().stream().map(Column::type).toList());
    }

    static void requireBounded(Type.UserDefined type) {
        TypeBounds.require("Type " + type.keyspace() + "." + type.name(), List.of(type));
    }
}
