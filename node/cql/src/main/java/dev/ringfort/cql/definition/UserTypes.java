package dev.ringfort.cql.definition;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.syntax.TypeName;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** User types within other types. Each use holds a copy of the definition, so a change must reach them all. */
final class UserTypes {
    /** Copies multiply, and every node holds them all in memory. */
    private static final int MOST_PARTS = 65_535;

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
        int parts = 0;
        for (Column column : table.columns()) {
            parts = count(column.type(), 0, parts, "Table " + table.qualifiedName());
        }
    }

    static void requireBounded(Type.UserDefined type) {
        count(type, 0, 0, "Type " + type.keyspace() + "." + type.name());
    }

    /** Adds the type and its parts to a count. It stops at the limit, however many there would be. */
    @CanIgnoreReturnValue
    private static int count(Type type, int depth, int before, String whole) {
        if (depth > Limits.NESTING || before >= MOST_PARTS) {
            throw new CqlException.Invalid(
                    "%s would be too large: with its user types written out, it may nest %d deep and have %d parts at most."
                            .formatted(whole, Limits.NESTING, MOST_PARTS));
        }
        int total = before + 1;
        for (Type part : type.parts()) {
            total = count(part, depth + 1, total, whole);
        }
        return total;
    }
}
