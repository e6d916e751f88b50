package dev.ringfort.server.shell;

import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.data.CqlVector;
import com.datastax.oss.driver.api.core.data.TupleValue;
import com.datastax.oss.driver.api.core.data.UdtValue;
import com.datastax.oss.protocol.internal.util.Bytes;
import io.netty.util.NetUtil;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the driver's values in cqlsh's notation, except that a float or a double keeps all of its digits. */
final class Values {
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss.SSSSSSZ", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSSSSS", Locale.ROOT);
    private static final int SMALLEST_PLAIN_EXPONENT = -4;
    private static final int LARGEST_PLAIN_EXPONENT = 15;

    private Values() {}

    static String show(@Nullable Object value) {
        return switch (value) {
            case null -> "null";
            case String text -> Printable.of(text.replace("\\", "\\\\"));
            case Boolean truth -> truth ? "True" : "False";
            case ByteBuffer blob -> Bytes.toHexString(blob);
            case Float number -> floating(number);
            case Double number -> floating(number);
            case Instant instant -> TIMESTAMP.format(instant);
            case LocalTime time -> TIME.format(time);
            case InetAddress address -> NetUtil.toAddressString(address);
            case CqlDuration duration -> duration.equals(CqlDuration.newInstance(0, 0, 0)) ? "0s" : duration.toString();
            case List<?> list -> join("[", list.stream().map(Values::nested), "]");
            case CqlVector<?> vector -> join("[", vector.stream().map(Values::nested), "]");
            case Set<?> set -> join("{", set.stream().map(Values::nested), "}");
            case Map<?, ?> map -> join("{", map.entrySet().stream().map(Values::entry), "}");
            case TupleValue tuple ->
                join("(", IntStream.range(0, tuple.size()).mapToObj(i -> nested(tuple.getObject(i))), ")");
            case UdtValue fields -> join("{", IntStream.range(0, fields.size()).mapToObj(i -> field(fields, i)), "}");
            default -> value.toString();
        };
    }

    /** Inside another value, cqlsh quotes these three. */
    private static String nested(@Nullable Object value) {
        boolean quoted = value instanceof String || value instanceof Instant || value instanceof InetAddress;

        return quoted ? "'" + show(value).replace("'", "''") + "'" : show(value);
    }

    private static String entry(Map.Entry<?, ?> entry) {
        return nested(entry.getKey()) + ": " + nested(entry.getValue());
    }

    private static String field(UdtValue value, int index) {
        return show(value.getType().getFieldNames().get(index).asInternal()) + ": " + nested(value.getObject(index));
    }

    private static String join(String open, Stream<String> parts, String close) {
        return parts.collect(Collectors.joining(", ", open, close));
    }

    private static String floating(Number number) {
        String shortest = number.toString();
        if (!Double.isFinite(number.doubleValue())) {
            return shortest;
        }
        if (number.doubleValue() == 0) {
            return shortest.replace(".0", "");
        }
        BigDecimal digits = new BigDecimal(shortest).stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        return exponent >= SMALLEST_PLAIN_EXPONENT && exponent <= LARGEST_PLAIN_EXPONENT
                ? digits.toPlainString()
                : String.format(
                        Locale.ROOT, "%se%+03d", digits.movePointLeft(exponent).toPlainString(), exponent);
    }
}
