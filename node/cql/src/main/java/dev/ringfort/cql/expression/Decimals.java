package dev.ringfort.cql.expression;

import dev.ringfort.cql.api.Limits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Reckons with decimals to Cassandra's precision, at a cost that their digits bound and their exponents do not. What
 * would need more digits gives an {@link ArithmeticException}.
 */
final class Decimals {
    static final MathContext PRECISION = new MathContext(Limits.NUMBER_LENGTH);

    /** The digits that a result without an end is given. */
    private static final int LEAST_DIGITS = 32;

    private static final int MOST_DIGITS = 1000;
    /** Carried beyond those, against the errors of rounding on the way. */
    private static final int GUARD_DIGITS = 30;

    /** An argument is halved, or its root taken, this often, so that a series needs few terms. */
    private static final int REDUCTIONS = 8;

    private static final int LARGEST_EXPONENT_DIGITS = 9;

    private Decimals() {}

    static BigInteger wholePart(BigDecimal number) {
        if (number.signum() == 0 || magnitude(number) <= 0) {
            return BigInteger.ZERO;
        }
        requireDigits(-(long) number.scale());
        return number.toBigInteger();
    }

    /** To the nearest whole number, and away from zero between two. */
    static BigDecimal round(BigDecimal number) {
        if (number.signum() == 0 || magnitude(number) < 0) {
            return BigDecimal.ZERO;
        }
        return number.scale() < -PRECISION.getPrecision() ? number : number.setScale(0, RoundingMode.HALF_UP);
    }

    static BigDecimal quotient(BigDecimal dividend, BigDecimal divisor) {
        long magnitude = magnitude(dividend) - magnitude(divisor);
        if (dividend.signum() == 0 || magnitude < -MOST_DIGITS - 1) {
            return BigDecimal.ZERO;
        }
        requireDigits(magnitude);
        long scale = Math.max(LEAST_DIGITS - magnitude, Math.max(dividend.scale(), divisor.scale()));
        return dividend.divide(divisor, Math.clamp(scale, LEAST_DIGITS, MOST_DIGITS), RoundingMode.HALF_UP)
                .stripTrailingZeros();
    }

    static BigDecimal remainder(BigDecimal dividend, BigDecimal divisor) {
        if (dividend.abs().compareTo(divisor.abs()) < 0) {
            return dividend;
        }
        requireDigits(magnitude(dividend) - magnitude(divisor));
        return dividend.remainder(divisor);
    }

    static BigDecimal exp(BigDecimal x) {
        MathContext result = precisionFor(x);
        if (x.signum() == 0 || magnitude(x) < -result.getPrecision()) {
            return BigDecimal.ONE;
        }
        if (magnitude(x) > LARGEST_EXPONENT_DIGITS) {
            throw new ArithmeticException("the result is beyond what a decimal holds");
        }
        MathContext working = guarded(result);
        int halvings = REDUCTIONS + x.toBigInteger().bitLength();
        BigDecimal small = x.divide(BigDecimal.TWO.pow(halvings), working);
        BigDecimal sum = BigDecimal.ONE;
        BigDecimal term = small;
        for (int n = 2; magnitude(term) > -working.getPrecision(); n++) {
            sum = sum.add(term, working);
            term = term.multiply(small).divide(BigDecimal.valueOf(n), working);
        }
        for (int i = 0; i < halvings; i++) {
            sum = sum.multiply(sum, working);
        }
        return sum.round(result);
    }

    static BigDecimal log(BigDecimal x) {
        return naturalLog(x, guarded(precisionFor(x))).round(precisionFor(x));
    }

    static BigDecimal log10(BigDecimal x) {
        MathContext working = guarded(precisionFor(x));
        return naturalLog(x, working).divide(seriesLog(BigDecimal.TEN, working), precisionFor(x));
    }

    private static BigDecimal naturalLog(BigDecimal x, MathContext working) {
        if (x.signum() <= 0) {
            throw new ArithmeticException("only a positive number has a logarithm");
        }
        long tens = Math.abs(magnitude(x)) <= 1 ? 0 : magnitude(x);
        BigDecimal leading = new BigDecimal(x.unscaledValue(), (int) (x.scale() + tens)).round(working);
        BigDecimal ofTens =
                tens == 0 ? BigDecimal.ZERO : seriesLog(BigDecimal.TEN, working).multiply(BigDecimal.valueOf(tens));
        return seriesLog(leading, working).add(ofTens, working);
    }

    /** For a number within a few powers of ten of one: twice the inverse hyperbolic tangent of (x - 1) / (x + 1). */
    private static BigDecimal seriesLog(BigDecimal x, MathContext working) {
        BigDecimal near = x;
        int roots = 0;
        for (; roots < REDUCTIONS && Math.abs(near.doubleValue() - 1) > 1.0 / (1 << REDUCTIONS); roots++) {
            near = near.sqrt(working);
        }
        BigDecimal power = near.subtract(BigDecimal.ONE).divide(near.add(BigDecimal.ONE), working);
        BigDecimal square = power.multiply(power, working);
        BigDecimal sum = BigDecimal.ZERO;
        long negligible = magnitude(power) - working.getPrecision();
        for (int n = 1; power.signum() != 0 && magnitude(power) > negligible; n += 2) {
            sum = sum.add(power.divide(BigDecimal.valueOf(n), working), working);
            power = power.multiply(square, working);
        }
        return sum.multiply(BigDecimal.TWO.pow(roots + 1));
    }

    private static MathContext precisionFor(BigDecimal x) {
        return new MathContext(Math.clamp(x.precision(), LEAST_DIGITS, MOST_DIGITS), RoundingMode.HALF_EVEN);
    }

    private static MathContext guarded(MathContext result) {
        return new MathContext(result.getPrecision() + GUARD_DIGITS);
    }

    /** How many digits stand before the point; below zero, how many zeros follow it. */
    private static long magnitude(BigDecimal number) {
        return (long) number.precision() - number.scale();
    }

    private static void requireDigits(long digits) {
        if (digits > PRECISION.getPrecision()) {
            throw new ArithmeticException("it needs more than " + PRECISION.getPrecision() + " digits");
        }
    }
}
