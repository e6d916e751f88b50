package dev.ringfort.cql.literal;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.core.type.Uuids;
import dev.ringfort.core.type.Validity;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.syntax.Term.Constant;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns literals into values. */
public final class Literals {
    private static final Pattern FIELD_END = Pattern.compile("(?<!\\\\):");
    private static final Pattern BLOB_START = Pattern.compile("0[xX]");
    private static final Pattern TRUTH = Pattern.compile("(true|false)\\z", Pattern.CASE_INSENSITIVE);
    private static final Pattern UUID_FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){4}\\p{XDigit}{8}\\z");

    private Literals() {}

    /** Whether literals of this kind can be values of the type. */
    public static boolean fits(Constant.Kind kind, Type type) {
        return type instanceof Scalar scalar
                && switch (scalar) {
                    case ASCII, TEXT, INET -> kind == Constant.Kind.STRING;
                    case TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT -> kind == Constant.Kind.INTEGER;
                    case FLOAT, DOUBLE, DECIMAL -> kind == Constant.Kind.INTEGER || kind == Constant.Kind.FLOAT;
                    case DATE, TIME, TIMESTAMP -> kind == Constant.Kind.STRING || kind == Constant.Kind.INTEGER;
                    case UUID, TIMEUUID -> kind == Constant.Kind.UUID;
                    case BLOB -> kind == Constant.Kind.HEX;
                    case BOOLEAN -> kind == Constant.Kind.BOOLEAN;
                    case DURATION -> kind == Constant.Kind.DURATION;
                };
    }

    /**
     * The literal's value, or a {@link CqlException} that says how to write one.
     *
     * @param receiver names what the value is for
     */
    public static Bytes value(Constant literal, Type type, String receiver) {
        if (type instanceof Type.TupleOf tuple && literal.kind() == Constant.Kind.STRING) {
            return tuple(literal, tuple, receiver);
        }
        if (!(type instanceof Scalar scalar)) {
            throw invalid(literal, type, receiver, "");
        }
        if (!fits(literal.kind(), type)) {
            throw invalid(literal, type, receiver, " Write " + form(scalar) + ".");
        }
        Bytes value = parse(scalar, literal.text());
        if (value == null) {
            boolean tooLong = isTooLong(scalar, literal.text());
            throw invalid(
                    literal,
                    type,
                    receiver,
                    tooLong
                            ? " It is longer than " + Limits.NUMBER_LENGTH + " characters."
                            : " Write " + form(scalar) + ".");
        }
        return value;
    }

    /** Cassandra's older form of a tuple: its fields between colons, with {@code @} for null and a backslash before either as text. */
    private static Bytes tuple(Constant literal, Type.TupleOf type, String receiver) {
        List<@Nullable Bytes> fields = new ArrayList<>();
        for (String text : FIELD_END.split(literal.text(), type.fieldCount() + 1)) {
            Bytes field = null;
            if (fields.size() < type.fieldCount()
                    && type.part(fields.size()) instanceof Scalar scalar
                    && !text.equals("@")) {
                field = parse(scalar, text.replace("\\:", ":").replace("\\@", "@"));
            }
            if (field == null && (!text.equals("@") || fields.size() == type.fieldCount())) {
                throw invalid(literal, type, receiver, " Write its fields in parentheses.");
            }
            fields.add(field);
        }
        return Parts.ofFields(fields);
    }

    /** The value that any text stands for, or null if it is none of the type. */
    public static @Nullable Bytes parse(Scalar type, String text) {
        if (isTooLong(type, text)) {
            return null;
        }
        try {
            Bytes value =
                    text.isEmpty() && type != Scalar.BLOB && type != Scalar.VARINT ? Bytes.EMPTY : read(type, text);
            Validity.check(type, value);
            return value;
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException | MalformedException wrong) {
            return null;
        }
    }

    /** The type that the literal has where nothing asks for another. */
    public static Scalar preferredType(Constant literal) {
        String text = literal.text();
        return switch (literal.kind()) {
            case STRING -> parse(Scalar.ASCII, text) != null ? Scalar.ASCII : Scalar.TEXT;
            case INTEGER ->
                parse(Scalar.INT, text) != null
                        ? Scalar.INT
                        : parse(Scalar.BIGINT, text) != null ? Scalar.BIGINT : Scalar.VARINT;
            case FLOAT -> isDouble(text) ? Scalar.DOUBLE : Scalar.DECIMAL;
            case BOOLEAN -> Scalar.BOOLEAN;
            case UUID -> Scalar.UUID;
            case HEX -> Scalar.BLOB;
            case DURATION -> Scalar.DURATION;
        };
    }

    /** Whether a double holds the number with all its digits. */
    private static boolean isDouble(String text) {
        Bytes decimal = parse(Scalar.DECIMAL, text);
        if (decimal == null) {
            return true;
        }
        double nearest = Double.parseDouble(text);
        return Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(Numbers.readDecimal(decimal)) == 0;
    }

    private static boolean isTooLong(Scalar type, String text) {
        return type != Scalar.TEXT
                && type != Scalar.ASCII
                && type != Scalar.BLOB
                && text.length() > Limits.NUMBER_LENGTH;
    }

    private static CqlException invalid(Constant literal, Type type, String receiver, String advice) {
        return new CqlException.Invalid(
                "%s is not a valid %s for %s.%s".formatted(literal.label(), type.cql(), receiver, advice));
    }

    private static Bytes read(Scalar type, String text) {
        return switch (type) {
            case ASCII, TEXT -> Bytes.utf8(text);
            case BLOB -> Bytes.wrap(HexFormat.of().parseHex(matching(BLOB_START, text), 2, text.length()));
            case BOOLEAN -> Numbers.of(Boolean.parseBoolean(matching(TRUTH, text)) ? 1 : 0, 1);
            case TINYINT -> Numbers.of(Byte.parseByte(text), Byte.BYTES);
            case SMALLINT -> Numbers.of(Short.parseShort(text), Short.BYTES);
            case INT -> Numbers.ofInt(Integer.parseInt(text));
            case BIGINT, COUNTER -> Numbers.ofLong(Long.parseLong(text));
            case VARINT -> Bytes.wrap(new BigInteger(text).toByteArray());
            case FLOAT -> Numbers.ofInt(Float.floatToIntBits(Float.parseFloat(text)));
            case DOUBLE -> Numbers.ofLong(Double.doubleToLongBits(Double.parseDouble(text)));
            case DECIMAL -> Numbers.ofDecimal(new BigDecimal(text));
            case UUID, TIMEUUID -> Uuids.of(UUID.fromString(matching(UUID_FORM, text)));
            case INET -> address(text);
            case TIMESTAMP -> Numbers.ofLong(Moments.timestamp(text));
            case DATE -> Numbers.ofInt(Moments.date(text));
            case TIME -> Numbers.ofLong(Moments.time(text));
            case DURATION -> Durations.parse(text).toBytes();
        };
    }

    private static String matching(Pattern start, String text) {
        if (!start.matcher(text).lookingAt()) {
            throw new IllegalArgumentException("not in the form " + start);
        }
        return text;
    }

    private static Bytes address(String text) {
        if (text.contains("%")) {
            throw new IllegalArgumentException("a scope names an interface of one machine");
        }
        return Bytes.wrap(InetAddress.ofLiteral(text).getAddress());
    }

    private static String form(Scalar type) {
        return switch (type) {
            case ASCII -> "ASCII characters in single quotes";
            case TEXT -> "text in single quotes";
            case BLOB -> "0x and two hexadecimal digits for each byte";
            case BOOLEAN -> "true or false, without quotes";
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER -> {
                long least = -1L << (Byte.SIZE * type.width() - 1);
                yield "a whole number from " + least + " to " + ~least + ", without quotes";
            }
            case VARINT -> "a whole number, without quotes";
            case FLOAT, DOUBLE, DECIMAL -> "a number such as 12, 1.5 or 2e-3, without quotes";
            case UUID -> "a UUID such as 123e4567-e89b-42d3-a456-426614174000, without quotes";
            case TIMEUUID -> "a version 1 UUID without quotes, or now()";
            case INET -> "an IPv4 or IPv6 address in single quotes; host names are not looked up";
            case TIMESTAMP -> "'2025-03-09 14:05:06.789+0100', a leading part of that, or milliseconds since 1970";
            case DATE -> "'2025-03-09'";
            case TIME -> "'14:05:06', with up to nine decimals";
            case DURATION -> "units from the largest to the smallest, as in 1d12h30m or P1DT12H30M, without quotes";
        };
    }
}
