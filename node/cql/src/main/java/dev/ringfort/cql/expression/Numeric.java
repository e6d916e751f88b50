package dev.ringfort.cql.expression;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Validity;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;

/** The values of the number types as Java's numbers, and the conversions between them, which narrow as Java's do. */
final class Numeric {
    static final List<Scalar> TYPES = List.of(
            Scalar.TINYINT,
            Scalar.SMALLINT,
            Scalar.INT,
            Scalar.BIGINT,
            Scalar.FLOAT,
            Scalar.DOUBLE,
            Scalar.VARINT,
            Scalar.DECIMAL,
            Scalar.COUNTER);

    private Numeric() {}

    /** For a value that is not empty. */
    static Number read(Scalar type, Bytes value) {
        return switch (type) {
            case FLOAT -> Float.valueOf(value.asBuffer().getFloat());
            case DOUBLE -> Double.valueOf(value.asBuffer().getDouble());
            case VARINT -> Numbers.readVarint(value);
            case DECIMAL -> Numbers.readDecimal(value);
            default -> Long.valueOf(Numbers.read(value));
        };
    }

    static Bytes write(Scalar type, Number number) {
        return switch (type) {
            case TINYINT, SMALLINT, INT -> Numbers.of(number.intValue(), type.width());
            case FLOAT -> Numbers.ofInt(Float.floatToIntBits(number.floatValue()));
            case DOUBLE -> Numbers.ofLong(Double.doubleToLongBits(number.doubleValue()));
            case VARINT -> Validity.normalized(type, Bytes.wrap(integer(number).toByteArray()));
            case DECIMAL -> Validity.normalized(type, Numbers.ofDecimal(decimal(number)));
            default -> Numbers.ofLong(number.longValue());
        };
    }

    static BigInteger integer(Number number) {
        return number instanceof BigInteger integer ? integer : Decimals.wholePart(decimal(number));
    }

    static BigDecimal decimal(Number number) {
        return switch (number) {
            case BigDecimal decimal -> decimal;
            case BigInteger integer -> new BigDecimal(integer);
            case Long whole -> BigDecimal.valueOf(whole);
            default -> {
                if (!Double.isFinite(number.doubleValue())) {
                    throw new ArithmeticException(number + " has no digits");
                }
                yield new BigDecimal(number.toString());
            }
        };
    }

    /** The type of the result of arithmetic: as wide as the wider operand, and with a fraction if either has one. */
    static Scalar common(Scalar left, Scalar right) {
        boolean fractional = isFractional(left) || isFractional(right);
        if (left.width() == 0 || right.width() == 0) {
            return fractional ? Scalar.DECIMAL : Scalar.VARINT;
        }
        return switch (Math.max(left.width(), right.width())) {
            case Byte.BYTES -> Scalar.TINYINT;
            case Short.BYTES -> Scalar.SMALLINT;
            case Integer.BYTES -> fractional ? Scalar.FLOAT : Scalar.INT;
            default -> fractional ? Scalar.DOUBLE : Scalar.BIGINT;
        };
    }

    static boolean isFractional(Scalar type) {
        return type == Scalar.FLOAT || type == Scalar.DOUBLE || type == Scalar.DECIMAL;
    }
}
