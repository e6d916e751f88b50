package dev.ringfort.server.recorded;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.VectorType;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import com.datastax.oss.driver.api.core.type.codec.registry.CodecRegistry;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;

/**
 * Results as the scripts spell them. Values are taken apart from their bytes, since the driver's collections would hide
 * a duplicate, or the difference between empty and null.
 */
final class Shown {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSSSSS", Locale.ROOT);

    private Shown() {}

    static String header(ColumnDefinitions columns) {
        return StreamSupport.stream(columns.spliterator(), false)
                .map(column -> oneLine(column.getName().asInternal()) + " " + type(column.getType()))
                .collect(joining(" | "));
    }

    static String row(Row row) {
        return IntStream.range(0, row.size())
                .mapToObj(i -> value(row.getType(i), row.getBytesUnsafe(i)))
                .collect(joining(" | "));
    }

    /** The protocol does not say what is frozen. */
    private static String type(DataType type) {
        return switch (type) {
            case ListType list -> "list<" + type(list.getElementType()) + ">";
            case SetType set -> "set<" + type(set.getElementType()) + ">";
            case MapType map -> "map<" + type(map.getKeyType()) + ", " + type(map.getValueType()) + ">";
            case TupleType tuple ->
                tuple.getComponentTypes().stream().map(Shown::type).collect(joining(", ", "tuple<", ">"));
            case VectorType vector -> "vector<" + type(vector.getElementType()) + ", " + vector.getDimensions() + ">";
            case UserDefinedType user -> user.getName().asCql(true);
            default -> type.asCql(false, true);
        };
    }

    private static String value(DataType type, ByteBuffer bytes) {
        if (bytes == null) {
            return "null";
        }
        ByteBuffer in = bytes.duplicate();
        if (!in.hasRemaining()
                && !List.of(DataTypes.TEXT, DataTypes.ASCII, DataTypes.BLOB).contains(type)) {
            return "empty";
        }
        return switch (type) {
            case ListType list -> parts("[", in.getInt(), _ -> next(list.getElementType(), in), "]");
            case SetType set -> parts("{", in.getInt(), _ -> next(set.getElementType(), in), "}");
            case MapType map ->
                parts("{", in.getInt(), _ -> next(map.getKeyType(), in) + ": " + next(map.getValueType(), in), "}");
            case TupleType tuple -> {
                List<DataType> fields = tuple.getComponentTypes();
                yield parts("(", fields.size(), i -> next(fields.get(i), in), ")");
            }
            case UserDefinedType user -> parts("{", user.getFieldTypes().size(), i -> field(user, i, in), "}");
            default -> scalar(CodecRegistry.DEFAULT.codecFor(type).decode(in, ProtocolVersion.V5));
        };
    }

    private static String parts(String open, int count, IntFunction<String> part, String close) {
        return IntStream.range(0, count).mapToObj(part).collect(joining(", ", open, close));
    }

    private static String field(UserDefinedType type, int index, ByteBuffer in) {
        return type.getFieldNames().get(index).asCql(true) + ": "
                + next(type.getFieldTypes().get(index), in);
    }

    /** Fields that are missing at the end of a value are null. */
    private static String next(DataType type, ByteBuffer in) {
        int length = in.hasRemaining() ? in.getInt() : -1;
        if (length < 0) {
            return "null";
        }
        ByteBuffer part = in.slice(in.position(), length);
        in.position(in.position() + length);
        return value(type, part);
    }

    private static String scalar(Object value) {
        return switch (value) {
            case String text -> "'" + oneLine(text) + "'";
            case ByteBuffer blob -> TypeCodecs.BLOB.format(blob);
            case InetAddress address -> address.getHostAddress();
            case LocalTime time -> TIME.format(time);
            case CqlDuration span -> span.getMonths() + "mo" + span.getDays() + "d" + span.getNanoseconds() + "ns";
            default -> value.toString();
        };
    }

    private static String oneLine(String text) {
        return text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
    }
}
