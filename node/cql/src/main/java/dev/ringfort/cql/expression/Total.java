package dev.ringfort.cql.expression;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code sum} and {@code avg}. The result has the argument's type, and is zero if there were no numbers. */
public abstract sealed class Total implements Accumulator {
    final Scalar type;
    final boolean averages;
    long count;

    private Total(Scalar type, boolean averages) {
        this.type = type;
        this.averages = averages;
    }

    /** Null unless the type is a number. */
    public static @Nullable Supplier<Accumulator> of(Scalar type, boolean averages) {
        return switch (type) {
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT -> () -> new OfIntegers(type, averages);
            case FLOAT, DOUBLE -> () -> new OfFloats(type, averages);
            case DECIMAL -> () -> new OfDecimals(averages);
            default -> null;
        };
    }

    @Override
    public final void add(Bytes value) {
        if (!value.isEmpty()) {
            count++;
            addNumber(value);
        }
    }

    abstract void addNumber(Bytes value);

    /** A sum wraps around in its type. An average is of the exact sum, and is cut towards zero. */
    private static final class OfIntegers extends Total {
        private long small;
        private BigInteger large = BigInteger.ZERO;

        OfIntegers(Scalar type, boolean averages) {
            super(type, averages);
        }

        @Override
        void addNumber(Bytes value) {
            if (value.length() > Long.BYTES) {
                large = large.add(Numbers.readVarint(value));
                return;
            }
            long number = Numbers.read(value);
            long sum = small + number;
            boolean overflowed = ((small ^ sum) & (number ^ sum)) < 0;
            if (overflowed) {
                large = large.add(BigInteger.valueOf(small));
            }
            small = overflowed ? number : sum;
        }

        @Override
        public Bytes result() {
            BigInteger sum = large.add(BigInteger.valueOf(small));
            BigInteger result = averages && count > 0 ? sum.divide(BigInteger.valueOf(count)) : sum;
            return type == Scalar.VARINT
                    ? Bytes.wrap(result.toByteArray())
                    : Numbers.of(result.longValue(), type.width());
        }

        @Override
        public long size() {
            return large.bitLength() / Byte.SIZE;
        }
    }

    /** Kahan's compensated sum, in doubles. */
    private static final class OfFloats extends Total {
        /** No number of doubles that are scaled down by this power of two can overflow. */
        private static final int HEADROOM = 64;

        private double sum;
        private double excess;
        private double scaledSum;

        OfFloats(Scalar type, boolean averages) {
            super(type, averages);
        }

        @Override
        void addNumber(Bytes value) {
            long bits = Numbers.read(value);
            double number = type == Scalar.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
            double corrected = number - excess;
            double next = sum + corrected;
            excess = (next - sum) - corrected;
            sum = next;
            scaledSum += Math.scalb(number, -HEADROOM);
        }

        @Override
        public Bytes result() {
            double divisor = averages && count > 0 ? (double) count : 1;
            // Cassandra adds the excess here rather than taking it off, which decides the last bit.
            double total = sum + excess;
            double result = Double.isFinite(total) ? total / divisor : Math.scalb(scaledSum / divisor, HEADROOM);
            return type == Scalar.FLOAT
                    ? Numbers.ofInt(Float.floatToIntBits((float) result))
                    : Numbers.ofLong(Double.doubleToLongBits(result));
        }
    }

    /** A sum is exact. An average is a running mean, rounded at each row to the most decimal places seen so far. */
    private static final class OfDecimals extends Total {
        private BigDecimal result = BigDecimal.ZERO;

        OfDecimals(boolean averages) {
            super(Scalar.DECIMAL, averages);
        }

        @Override
        void addNumber(Bytes value) {
            BigDecimal number = Numbers.readDecimal(value);
            if (Math.abs((long) number.scale() - result.scale()) > Limits.NUMBER_LENGTH) {
                throw new CqlException.Invalid(
                        "Adding up these decimals exactly takes more than %d digits. Cast them to double."
                                .formatted(Limits.NUMBER_LENGTH));
            }
            result = result.add(
                    averages
                            ? number.subtract(result).divide(BigDecimal.valueOf(count), RoundingMode.HALF_EVEN)
                            : number);
        }

        @Override
        public Bytes result() {
            return Numbers.ofDecimal(result);
        }

        @Override
        public long size() {
            return result.unscaledValue().bitLength() / Byte.SIZE;
        }
    }
}
