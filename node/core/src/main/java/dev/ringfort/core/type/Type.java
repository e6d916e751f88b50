package dev.ringfort.core.type;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import java.util.List;
import java.util.stream.Collectors;

/** The type of a column or of a value. */
public sealed interface Type
        permits Scalar, Type.ListOf, Type.SetOf, Type.MapOf, Type.TupleOf, Type.VectorOf, Type.UserDefined {
    /** As it is written in CQL and shown in {@code system_schema}. */
    String cql();

    /** Whether a column of this type keeps a cell for each element or field: a collection or user type that is not frozen. */
    default boolean isMultiCell() {
        return switch (this) {
            case ListOf list -> !list.frozen();
            case SetOf set -> !set.frozen();
            case MapOf map -> !map.frozen();
            case UserDefined user -> !user.frozen();
            case Scalar _, TupleOf _, VectorOf _ -> false;
        };
    }

    /** The type with the same values, each kept as one. */
    default Type freeze() {
        return switch (this) {
            case ListOf list -> new ListOf(list.element(), true);
            case SetOf set -> new SetOf(set.element(), true);
            case MapOf map -> new MapOf(map.key(), map.value(), true);
            case UserDefined user -> new UserDefined(user.keyspace(), user.name(), user.fields(), true);
            case Scalar _, TupleOf _, VectorOf _ -> this;
        };
    }

    /** The types that this one is made of. */
    default List<Type> parts() {
        return switch (this) {
            case Scalar _ -> List.of();
            case ListOf _, SetOf _, VectorOf _ -> List.of(part(0));
            case MapOf map -> List.of(map.key(), map.value());
            case TupleOf tuple -> tuple.elements();
            case UserDefined user -> user.fields().stream().map(Field::type).toList();
        };
    }

    /** The type of the part at a place in a value. A map's keys and values come in turn. */
    default Type part(int index) {
        return switch (this) {
            case ListOf list -> list.element();
            case SetOf set -> set.element();
            case VectorOf vector -> vector.element();
            case MapOf map -> index % 2 == 0 ? map.key() : map.value();
            case TupleOf tuple -> tuple.elements().get(index);
            case UserDefined user -> user.fields().get(index).type();
            case Scalar scalar -> throw new IllegalArgumentException(scalar.cql() + " has no parts");
        };
    }

    /** How many fields a tuple or user type has; zero for other types. */
    default int fieldCount() {
        return switch (this) {
            case TupleOf tuple -> tuple.elements().size();
            case UserDefined user -> user.fields().size();
            default -> 0;
        };
    }

    /** Whether it is or holds a duration, so that its values have no meaningful order. */
    default boolean holdsDuration() {
        return this == Scalar.DURATION || parts().stream().anyMatch(Type::holdsDuration);
    }

    record ListOf(Type element, boolean frozen) implements Type {
        @Override
        public String cql() {
            return freezeIf(frozen, "list<" + element.cql() + ">");
        }
    }

    record SetOf(Type element, boolean frozen) implements Type {
        @Override
        public String cql() {
            return freezeIf(frozen, "set<" + element.cql() + ">");
        }
    }

    record MapOf(Type key, Type value, boolean frozen) implements Type {
        @Override
        public String cql() {
            return freezeIf(frozen, "map<" + key.cql() + ", " + value.cql() + ">");
        }
    }

    record TupleOf(List<Type> elements) implements Type {
        @Override
        public String cql() {
            return elements.stream().map(Type::cql).collect(Collectors.joining(", ", "frozen<tuple<", ">>"));
        }
    }

    record VectorOf(Type element, int dimensions) implements Type {
        @Override
        public String cql() {
            return "vector<" + element.cql() + ", " + dimensions + ">";
        }
    }

    /** A user type by value: a change to it rewrites the columns that use it. */
    record UserDefined(String keyspace, String name, List<Field> fields, boolean frozen) implements Type {
        @Override
        public String cql() {
            return freezeIf(frozen, Identifiers.cql(name));
        }

        /** The place of the field with this name, or -1. */
        public int indexOf(String field) {
            for (int i = 0; i < fields.size(); i++) {
                if (fields.get(i).name().equals(field)) {
                    return i;
                }
            }
            return -1;
        }
    }

    record Field(String name, Type type) {}

    default void encode(Encoder out) {
        switch (this) {
            case Scalar scalar -> out.text("scalar").constant(scalar);
            case ListOf(Type element, boolean frozen) ->
                element.encode(out.text("list").bool(frozen));
            case SetOf(Type element, boolean frozen) ->
                element.encode(out.text("set").bool(frozen));
            case MapOf(Type key, Type value, boolean frozen) -> {
                key.encode(out.text("map").bool(frozen));
                value.encode(out);
            }
            case TupleOf(List<Type> elements) -> out.text("tuple").list(elements, Type::encode);
            case VectorOf(Type element, int dimensions) ->
                element.encode(out.text("vector").varint(dimensions));
            case UserDefined(String keyspace, String name, List<Field> fields, boolean frozen) ->
                out.text("user")
                        .text(keyspace)
                        .text(name)
                        .list(fields, (field, to) -> field.type().encode(to.text(field.name())))
                        .bool(frozen);
        }
    }

    static Type decode(Decoder in) {
        String tag = in.text();
        return switch (tag) {
            case "scalar" -> in.constant(Scalar.class);
            case "list", "set", "map" -> decodeCollection(tag, in.bool(), in);
            case "tuple" -> new TupleOf(in.list(Type::decode));
            case "vector" -> {
                int dimensions = in.count();
                yield new VectorOf(decode(in), dimensions);
            }
            case "user" ->
                new UserDefined(in.text(), in.text(), in.list(from -> new Field(from.text(), decode(from))), in.bool());
            default -> throw new MalformedException(tag + " is not a known kind of type");
        };
    }

    private static Type decodeCollection(String tag, boolean frozen, Decoder in) {
        return switch (tag) {
            case "list" -> new ListOf(decode(in), frozen);
            case "set" -> new SetOf(decode(in), frozen);
            default -> new MapOf(decode(in), decode(in), frozen);
        };
    }

    private static String freezeIf(boolean frozen, String type) {
        return frozen ? "frozen<" + type + ">" : type;
    }
}
