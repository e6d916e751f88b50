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
            return freezeIf(frozen, name);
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
