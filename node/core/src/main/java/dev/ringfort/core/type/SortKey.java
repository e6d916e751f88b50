package dev.ringfort.core.type;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.Comparator;
import java.util.UUID;

/**
 * A value as a component of a {@code Clustering}: bytes that compare, unsigned, as Cassandra compares the values, and
 * of which none is a prefix of another. This is a stored format.
 *
 * <p>A component is a marker and, unless the value is empty, a body; a descending column inverts the body. Values that
 * compare as equal have the same component, so reading one back gives an equal value that may be spelled differently.
 */
public final class SortKey {
    private static final int EMPTY_FIRST = 0x3e;
    private static final int PRESENT = 0x40;
    private static final int EMPTY_LAST = 0x42;

    /** Makes bytes compare as signed, as the low half of a timeuuid does. */
    private static final long EVERY_SIGN_BIT = 0x8080_8080_8080_8080L;

    private static final long LOW_60_BITS = -1L >>> 4;

    private SortKey() {}

    /** Compares two valid values. Durations have no order, but compare as equal when they are. */
    public static int compare(Type type, Bytes a, Bytes b) {
        if (a.isEmpty() || b.isEmpty()) {
            return Boolean.compare(b.isEmpty(), a.isEmpty());
        }
        if (!(type instanceof Scalar scalar)) {
            return CompositeKeys.compare(type, a, b);
        }
        return switch (scalar) {
            case ASCII, TEXT, BLOB, INET, DATE, TIME, DURATION -> a.compareTo(b);
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER, TIMESTAMP -> Long.compare(Numbers.read(a), Numbers.read(b));
            case DECIMAL -> Numbers.readDecimal(a).compareTo(Numbers.readDecimal(b));
            case BOOLEAN, FLOAT, DOUBLE, UUID, TIMEUUID, VARINT ->
                ascending(type, a).compareTo(ascending(type, b));
        };
    }

    public static Comparator<Bytes> order(Type type) {
        return (a, b) -> compare(type, a, b);
    }

    /** Appends the component for a valid value. */
    public static void write(Type type, boolean descending, Bytes value, Encoder out) {
        if (value.isEmpty()) {
            out.u8(descending ? EMPTY_LAST : EMPTY_FIRST);
            return;
        }
        out.u8(PRESENT);
        writeBody(type, value, new Inverting.Writer(out, descending));
    }

    static void writeBody(Type type, Bytes value, Inverting.Writer body) {
        if (type instanceof Scalar scalar) {
            writeScalar(scalar, value, body);
        } else {
            CompositeKeys.write(type, value, body);
        }
    }

    private static void writeScalar(Scalar type, Bytes value, Inverting.Writer body) {
        int width = type.width();
        switch (type) {
            case ASCII, TEXT, BLOB, INET, DURATION -> body.terminated(value);
            case DATE, TIME -> body.raw(value);
            case BOOLEAN -> body.u8(value.get(0) == 0 ? 0 : 1);
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER, TIMESTAMP -> body.signed(Numbers.read(value), width);
            case FLOAT ->
                body.signed(
                        mirrorNegative(Float.floatToIntBits(Float.intBitsToFloat((int) Numbers.read(value))), width),
                        width);
            case DOUBLE ->
                body.signed(
                        mirrorNegative(Double.doubleToLongBits(Double.longBitsToDouble(Numbers.read(value))), width),
                        width);
            case UUID, TIMEUUID -> writeUuid(type, new Decoder(value), body);
            case VARINT -> BigNumberKeys.writeVarint(Numbers.readVarint(value), body);
            case DECIMAL -> BigNumberKeys.writeDecimal(Numbers.readDecimal(value), body);
        }
    }

    /** Takes one component, and gives its value. */
    public static Bytes read(Type type, boolean descending, Decoder in) {
        return in.u8() == PRESENT ? readBody(type, new Inverting.Reader(in, descending)) : Bytes.EMPTY;
    }

    static Bytes readBody(Type type, Inverting.Reader body) {
        return type instanceof Scalar scalar ? readScalar(scalar, body) : CompositeKeys.read(type, body);
    }

    private static Bytes readScalar(Scalar type, Inverting.Reader body) {
        int width = type.width();
        return switch (type) {
            case ASCII, TEXT, BLOB, INET, DURATION -> body.terminated();
            case DATE, TIME, BOOLEAN -> body.raw(width);
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER, TIMESTAMP -> Numbers.of(body.signed(width), width);
            case FLOAT, DOUBLE -> Numbers.of(mirrorNegative(body.signed(width), width), width);
            case UUID, TIMEUUID -> readUuid(type, body);
            case VARINT -> BigNumberKeys.readVarint(body);
            case DECIMAL -> Numbers.ofDecimal(BigNumberKeys.readDecimal(body));
        };
    }

    private static Bytes ascending(Type type, Bytes value) {
        var out = new Encoder(value.length() + Long.BYTES);
        write(type, false, value, out);
        return out.toBytes();
    }

    /** Turns a float's sign and magnitude into two's complement order, and back. */
    private static long mirrorNegative(long bits, int width) {
        return bits < 0 ? bits ^ ((1L << (Byte.SIZE * width - 1)) - 1) : bits;
    }

    /** By version; then by time for version 1, and by the other bits of the high half otherwise; then the low half. */
    private static void writeUuid(Scalar type, Decoder value, Inverting.Writer body) {
        long high = value.i64();
        long version = Uuids.version(high);
        long rest = version == 1 ? Uuids.ticks(high) : (high >>> 16) << 12 | (high & 0x0fff);
        body.unsigned(version << 60 | rest, Long.BYTES);
        body.unsigned(value.i64() ^ (type == Scalar.TIMEUUID ? EVERY_SIGN_BIT : 0), Long.BYTES);
    }

    private static Bytes readUuid(Scalar type, Inverting.Reader body) {
        long first = body.unsigned(Long.BYTES);
        long version = first >>> 60;
        long rest = first & LOW_60_BITS;
        long high = version == 1 ? Uuids.highHalfAt(rest) : (rest >>> 12) << 16 | version << 12 | (rest & 0x0fff);
        return Uuids.of(high, body.unsigned(Long.BYTES) ^ (type == Scalar.TIMEUUID ? EVERY_SIGN_BIT : 0));
    }
}
