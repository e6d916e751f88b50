package dev.ringfort.cql.expression;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Span;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.syntax.Term.Arithmetic.Operator;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The overloads of the arithmetic operators. Whole numbers of a fixed width wrap around, as in Cassandra. */
final class Operators {
    static final List<Builtin> NEGATION = MathFunctions.forEachType(Operators::negated);

    private static final Map<Operator, List<Builtin>> OVERLOADS = Stream.of(Operator.values())
            .collect(Collectors.toUnmodifiableMap(operator -> operator, Operators::overloads));

    private Operators() {}

    static List<Builtin> of(Operator operator) {
        return requireNonNull(OVERLOADS.get(operator));
    }

    /** Cassandra's name for the function behind the operator, in its spelling. */
    static String nameOf(Operator operator) {
        return operator == Operator.SUBTRACT
                ? "_substract"
                : "_" + operator.name().toLowerCase(Locale.ROOT);
    }

    private static List<Builtin> overloads(Operator operator) {
        List<Builtin> overloads = new ArrayList<>();
        for (Scalar left : Numeric.TYPES) {
            for (Scalar right : Numeric.TYPES) {
                Scalar result = Numeric.common(left, right);
                overloads.add(Builtin.binary(
                        left,
                        right,
                        result,
                        (a, b) -> Numeric.write(
                                result, apply(operator, result, Numeric.read(left, a), Numeric.read(right, b)))));
            }
        }
        if (operator == Operator.ADD || operator == Operator.SUBTRACT) {
            int times = operator == Operator.ADD ? 1 : -1;
            for (Scalar type : List.of(Scalar.TIMESTAMP, Scalar.DATE)) {
                overloads.add(Builtin.binary(
                        type,
                        Scalar.DURATION,
                        type,
                        (moment, span) -> Timeline.shift(type, moment, Span.of(span), times)));
            }
        }
        if (operator == Operator.ADD) {
            for (Scalar left : List.of(Scalar.TEXT, Scalar.ASCII)) {
                for (Scalar right : List.of(Scalar.TEXT, Scalar.ASCII)) {
                    overloads.add(new Builtin(
                            List.of(left, right),
                            left == right ? left : Scalar.TEXT,
                            (texts, _) -> joined(texts.getFirst(), texts.getLast())));
                }
            }
        }
        return List.copyOf(overloads);
    }

    private static Bytes joined(Bytes left, Bytes right) {
        if ((long) left.length() + right.length() > Limits.WRITE_BYTES) {
            throw new Builtin.Failure("the text would be longer than " + Limits.WRITE_BYTES + " bytes");
        }
        return new Encoder(left.length() + right.length()).raw(left).raw(right).toBytes();
    }

    private static Number negated(Number number) {
        return switch (number) {
            case BigDecimal decimal -> decimal.negate();
            case BigInteger integer -> integer.negate();
            case Long whole -> Long.valueOf(-whole);
            default -> Double.valueOf(-number.doubleValue());
        };
    }

    private static Number apply(Operator operator, Scalar result, Number a, Number b) {
        return switch (result) {
            // A double has the digits to give a float's sum, product or quotient exactly as a float would.
            case FLOAT -> onDoubles(operator, a.floatValue(), b.floatValue());
            case DOUBLE -> onDoubles(operator, a.doubleValue(), b.doubleValue());
            case DECIMAL -> onDecimals(operator, decimalOperand(a), decimalOperand(b));
            default -> onIntegers(operator, Numeric.integer(a), Numeric.integer(b));
        };
    }

    /** Cassandra goes by way of a double, which shows in the scale of a result. Here that loses no digits. */
    private static BigDecimal decimalOperand(Number number) {
        BigDecimal exact = Numeric.decimal(number);
        if (number instanceof Long || number instanceof Float) {
            BigDecimal widened = BigDecimal.valueOf(number.doubleValue());
            return number instanceof Float || widened.compareTo(exact) == 0 ? widened : exact;
        }
        return exact;
    }

    private static double onDoubles(Operator operator, double a, double b) {
        return switch (operator) {
            case ADD -> a + b;
            case SUBTRACT -> a - b;
            case MULTIPLY -> a * b;
            case DIVIDE -> a / b;
            case MODULO -> a % b;
        };
    }

    private static BigInteger onIntegers(Operator operator, BigInteger a, BigInteger b) {
        requireDivisor(operator, b.signum());
        return switch (operator) {
            case ADD -> a.add(b);
            case SUBTRACT -> a.subtract(b);
            case MULTIPLY -> a.multiply(b);
            case DIVIDE -> a.divide(b);
            case MODULO -> a.remainder(b);
        };
    }

    private static BigDecimal onDecimals(Operator operator, BigDecimal a, BigDecimal b) {
        requireDivisor(operator, b.signum());
        return switch (operator) {
            case ADD -> a.add(b, Decimals.PRECISION);
            case SUBTRACT -> a.subtract(b, Decimals.PRECISION);
            case MULTIPLY -> a.multiply(b, Decimals.PRECISION);
            case DIVIDE -> Decimals.quotient(a, b);
            case MODULO -> Decimals.remainder(a, b);
        };
    }

    private static void requireDivisor(Operator operator, int sign) {
        if (sign == 0 && (operator == Operator.DIVIDE || operator == Operator.MODULO)) {
            throw new Builtin.Failure("it divides by zero");
        }
    }
}
