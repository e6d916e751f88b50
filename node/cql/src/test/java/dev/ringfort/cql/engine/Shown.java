package dev.ringfort.cql.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.ColumnSpec;
import dev.ringfort.cql.api.Result;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Results as the scripts spell them. */
final class Shown {
    private Shown() {}

    static String header(Result.Rows rows) {
        return rows.metadata().columns().stream()
                .map(column -> column.name() + " " + column.type().cql().replaceAll("^frozen<(.*)>$", "$1"))
                .collect(Collectors.joining(" | "));
    }

    static List<String> rows(Result.Rows rows) {
        List<ColumnSpec> columns = rows.metadata().columns();
        List<Bytes> values = Parts.fields(rows.data());
        assertThat(values).hasSize(rows.count() * columns.size());
        return IntStream.range(0, rows.count())
                .mapToObj(row -> IntStream.range(0, columns.size())
                        .mapToObj(i -> value(columns.get(i).type(), values.get(row * columns.size() + i)))
                        .collect(Collectors.joining(" | ")))
                .toList();
    }

    private static String value(Type type, Bytes value) {
        if (value == null) {
            return "null";
        }
        return switch (type) {
            case Scalar scalar -> scalar(scalar, value);
            case Type.ListOf list ->
                Parts.elements(value, 1).stream()
                        .map(element -> value(list.element(), element))
                        .collect(Collectors.joining(", ", "[", "]"));
            case Type.TupleOf _, Type.UserDefined _ -> {
                List<Bytes> fields = Parts.fields(value, type.fieldCount());
                yield IntStream.range(0, fields.size())
                        .mapToObj(i -> value(type.part(i), fields.get(i)))
                        .collect(Collectors.joining(", ", "(", ")"));
            }
            case Type.SetOf set ->
                Parts.elements(value, 1).stream()
                        .map(element -> value(set.element(), element))
                        .collect(Collectors.joining(", ", "{", "}"));
            case Type.MapOf map -> {
                List<Bytes> parts = Parts.elements(value, 2);
                yield IntStream.range(0, parts.size() / 2)
                        .mapToObj(i ->
                                value(map.key(), parts.get(2 * i)) + ": " + value(map.value(), parts.get(2 * i + 1)))
                        .collect(Collectors.joining(", ", "{", "}"));
            }
            default -> value.toString();
        };
    }

    private static String scalar(Scalar type, Bytes value) {
        return switch (type) {
            case ASCII, TEXT -> "'" + value.asUtf8() + "'";
            case BLOB, DURATION -> value.toString();
            case BOOLEAN -> Boolean.toString(value.get(0) != 0);
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER -> Long.toString(Numbers.read(value));
            case VARINT -> Numbers.readVarint(value).toString();
            case DECIMAL -> Numbers.readDecimal(value).toString();
            case FLOAT -> Float.toString(value.asBuffer().getFloat());
            case DOUBLE -> Double.toString(value.asBuffer().getDouble());
            case UUID, TIMEUUID -> new Decoder(value).uuid().toString();
            case INET ->
                IntStream.range(0, value.length())
                        .mapToObj(i -> Integer.toString(value.get(i) & 0xff))
                        .collect(Collectors.joining("."));
            case TIMESTAMP -> Instant.ofEpochMilli(Numbers.read(value)).toString();
            case DATE ->
                LocalDate.ofEpochDay(value.asBuffer().getInt() ^ Integer.MIN_VALUE)
                        .toString();
            case TIME ->
                LocalTime.ofNanoOfDay(Numbers.read(value))
                        .format(DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSSSSS", Locale.ROOT));
        };
    }
}
