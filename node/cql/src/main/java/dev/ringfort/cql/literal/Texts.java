package dev.ringfort.cql.literal;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Span;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.LocalDate;
import java.util.UUID;

/** Writes values as text, which {@link Literals#parse} reads back. */
public final class Texts {
    private Texts() {}

    /** For a valid value. An empty one gives empty text, unless it is a blob. */
    public static String of(Scalar type, Bytes value) {
        if (value.isEmpty() && type != Scalar.BLOB) {
            return "";
        }
        return switch (type) {
            case ASCII, TEXT -> value.asUtf8();
            case BLOB -> value.toString();
            case BOOLEAN -> String.valueOf(value.get(0) != 0);
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER -> String.valueOf(Numbers.read(value));
            case VARINT -> Numbers.readVarint(value).toString();
            case DECIMAL -> Numbers.readDecimal(value).toString();
            case FLOAT -> String.valueOf(value.asBuffer().getFloat());
            case DOUBLE -> String.valueOf(value.asBuffer().getDouble());
            case UUID, TIMEUUID -> new Decoder(value).uuid().toString();
            case INET -> address(value);
            case TIMESTAMP -> Moments.timestampText(Numbers.read(value));
            case DATE ->
                LocalDate.ofEpochDay((int) Numbers.read(value) ^ Integer.MIN_VALUE)
                        .toString();
            case TIME -> Moments.timeText(Numbers.read(value));
            case DURATION -> Durations.text(Span.of(value));
        };
    }

    private static String address(Bytes value) {
        try {
            return InetAddress.getByAddress(value.toArray()).getHostAddress();
        } catch (UnknownHostException wrongLength) {
            throw new IllegalArgumentException(value + " is not an address", wrongLength);
        }
    }
}
