package dev.ringfort.cql.syntax;

import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A type as it is written, which may name user types. */
public sealed interface TypeName {
    record Native(Scalar type) implements TypeName {}

    record ListOf(TypeName element) implements TypeName {}

    record SetOf(TypeName element) implements TypeName {}

    record MapOf(TypeName key, TypeName value) implements TypeName {}

    record TupleOf(List<TypeName> elements) implements TypeName {}

    record VectorOf(TypeName element, int dimensions) implements TypeName {}

    record Frozen(TypeName type) implements TypeName {}

    record User(@Nullable String keyspace, String name) implements TypeName {}

    /**
     * The type, or a {@link CqlException} if it breaks the rules on nesting and freezing.
     *
     * @param keyspace the one in which the type is used
     * @param userTypes gives that keyspace's user type of a name, or null
     */
    default Type resolve(String keyspace, Function<String, Type.@Nullable UserDefined> userTypes) {
        return new TypeResolution(keyspace, userTypes).resolve(this);
    }

    /** With the keyspace of every user type in it spelled out. */
    default TypeName in(String keyspace) {
        return switch (this) {
            case Native _ -> this;
            case ListOf(TypeName element) -> new ListOf(element.in(keyspace));
            case SetOf(TypeName element) -> new SetOf(element.in(keyspace));
            case MapOf(TypeName key, TypeName value) -> new MapOf(key.in(keyspace), value.in(keyspace));
            case TupleOf(List<TypeName> elements) ->
                new TupleOf(elements.stream().map(each -> each.in(keyspace)).toList());
            case VectorOf(TypeName element, int dimensions) -> new VectorOf(element.in(keyspace), dimensions);
            case Frozen(TypeName type) -> new Frozen(type.in(keyspace));
            case User user -> new User(keyspace, user.name());
        };
    }

    default String cql() {
        return switch (this) {
            case Native(Scalar type) -> type.cql();
            case ListOf(TypeName element) -> "list<" + element.cql() + ">";
            case SetOf(TypeName element) -> "set<" + element.cql() + ">";
            case MapOf(TypeName key, TypeName value) -> "map<" + key.cql() + ", " + value.cql() + ">";
            case TupleOf(List<TypeName> elements) ->
                elements.stream().map(TypeName::cql).collect(Collectors.joining(", ", "tuple<", ">"));
            case VectorOf(TypeName element, int dimensions) -> "vector<" + element.cql() + ", " + dimensions + ">";
            case Frozen(TypeName type) -> "frozen<" + type.cql() + ">";
            case User user -> (user.keyspace() == null ? "" : user.keyspace() + ".") + user.name();
        };
    }
}
