package dev.ringfort.core.type;

import dev.ringfort.core.bytes.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;

/** The sort keys of numbers of any size: the sign, then the magnitude's size, then its digits. */
final class BigNumberKeys {
    private static final int NEGATIVE = 0x7f;
    private static final int ZERO = 0x80;
    private static final int POSITIVE = 0x81;

    /** In place of a length, says that the length follows in four bytes. */
    private static final int LONG = 0xff;

    /** A count of digits less a scale, both of 32 bits, fits five bytes. */
    private static final int EXPONENT_WIDTH = 5;

    private BigNumberKeys() {}

    static void writeVarint(BigInteger number, Inverting.Writer out) {
        boolean negative = number.signum() < 0;
        byte[] digits = number.toByteArray();
        out.u8(negative ? NEGATIVE : POSITIVE);
        Inverting.Writer size = out.invertedIf(negative);
        size.u8(Math.min(digits.length, LONG));
        if (digits.length >= LONG) {
            size.unsigned(digits.length, Integer.BYTES);
        }
        out.raw(Bytes.wrap(digits));
    }

    static Bytes readVarint(Inverting.Reader in) {
        Inverting.Reader size = in.invertedIf(in.u8() == NEGATIVE);
        int length = size.u8();
        return in.raw(length == LONG ? (int) size.unsigned(Integer.BYTES) : length);
    }

    /** As 0.digits times ten to an exponent, without trailing zeros. */
    static void writeDecimal(BigDecimal number, Inverting.Writer out) {
        out.u8(ZERO + number.signum());
        if (number.signum() == 0) {
            return;
        }
        String digits = number.unscaledValue().abs().toString();
        int significant = digits.length();
        while (digits.charAt(significant - 1) == '0') {
            significant--;
        }
        Inverting.Writer magnitude = out.invertedIf(number.signum() < 0);
        magnitude.signed((long) digits.length() - number.scale(), EXPONENT_WIDTH);
        magnitude.terminated(Bytes.utf8(digits.substring(0, significant)));
    }

    static BigDecimal readDecimal(Inverting.Reader in) {
        int sign = in.u8();
        if (sign == ZERO) {
            return BigDecimal.ZERO;
        }
        Inverting.Reader magnitude = in.invertedIf(sign == NEGATIVE);
        long exponent = magnitude.signed(EXPONENT_WIDTH);
        String digits = magnitude.terminated().asUtf8();
        long scale = digits.length() - exponent;
        // Without its trailing zeros, a number may need a scale below the least there is.
        int zeros = (int) Math.max(0, Integer.MIN_VALUE - scale);
        var number = new BigDecimal(new BigInteger(digits + "0".repeat(zeros)), (int) (scale + zeros));
        return sign == NEGATIVE ? number.negate() : number;
    }
}
