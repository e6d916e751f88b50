package dev.ringfort.server.protocol.message;

import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.server.protocol.frame.BodyWriter;
import dev.ringfort.server.protocol.frame.Version;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/** Encodes a type. One that the protocol has no id for goes as a custom type, under the name that drivers parse. */
final class TypeOptions {
    private static final int CUSTOM = 0x00;
    private static final int LIST = 0x20;
    private static final int MAP = 0x21;
    private static final int SET = 0x22;
    private static final int USER_DEFINED = 0x30;
    private static final int TUPLE = 0x31;

    private static final String PACKAGE = "org.apache.cassandra.db.marshal.";

    private TypeOptions() {}

    static void encode(Type type, Version version, BodyWriter out) {
        switch (type) {
            case Scalar scalar
            when scalar == Scalar.DURATION && version == Version.V4 ->
                out.u16(CUSTOM).string(className(scalar));
            case Scalar scalar -> out.u16(scalar.protocolId());
            case Type.ListOf list -> encode(list.element(), version, out.u16(LIST));
            case Type.SetOf set -> encode(set.element(), version, out.u16(SET));
            case Type.MapOf map -> {
                encode(map.key(), version, out.u16(MAP));
                encode(map.value(), version, out);
            }
            case Type.TupleOf(List<Type> elements) -> {
                out.u16(TUPLE).u16(elements.size());
                elements.forEach(element -> encode(element, version, out));
            }
            case Type.UserDefined user -> {
                out.u16(USER_DEFINED).string(user.keyspace()).string(user.name());
                out.u16(user.fields().size());
                user.fields().forEach(field -> encode(field.type(), version, out.string(field.name())));
            }
            case Type.VectorOf vector -> out.u16(CUSTOM).string(className(vector));
        }
    }

    private static String className(Type type) {
        return PACKAGE
                + switch (type) {
                    case Scalar scalar -> scalarName(scalar) + "Type";
                    case Type.ListOf list -> "ListType(" + className(list.element()) + ")";
                    case Type.SetOf set -> "SetType(" + className(set.element()) + ")";
                    case Type.MapOf map -> "MapType(" + className(map.key()) + "," + className(map.value()) + ")";
                    case Type.TupleOf(List<Type> elements) ->
                        elements.stream()
                                .map(TypeOptions::className)
                                .collect(Collectors.joining(",", "TupleType(", ")"));
                    case Type.UserDefined user ->
                        user.fields().stream()
                                .map(field -> "," + hex(field.name()) + ":" + className(field.type()))
                                .collect(Collectors.joining(
                                        "", "UserType(" + user.keyspace() + "," + hex(user.name()), ")"));
                    case Type.VectorOf(Type element, int dimensions) ->
                        "VectorType(" + className(element) + " , " + dimensions + ")";
                };
    }

    private static String scalarName(Scalar scalar) {
        return switch (scalar) {
            case ASCII -> "Ascii";
            case BIGINT -> "Long";
            case BLOB -> "Bytes";
            case BOOLEAN -> "Boolean";
            case COUNTER -> "CounterColumn";
            case DECIMAL -> "Decimal";
            case DOUBLE -> "Double";
            case FLOAT -> "Float";
            case INT -> "Int32";
            case TIMESTAMP -> "Timestamp";
            case UUID -> "UUID";
            case TEXT -> "UTF8";
            case VARINT -> "Integer";
            case TIMEUUID -> "TimeUUID";
            case INET -> "InetAddress";
            case DATE -> "SimpleDate";
            case TIME -> "Time";
            case SMALLINT -> "Short";
            case TINYINT -> "Byte";
            case DURATION -> "Duration";
        };
    }

    private static String hex(String name) {
        return HexFormat.of().formatHex(name.getBytes(StandardCharsets.UTF_8));
    }
}
