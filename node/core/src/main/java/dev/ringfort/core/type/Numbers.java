package dev.ringfort.core.type;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.math.BigDecimal;
import java.math.BigInteger;

/** The values of the fixed-width number types: big-endian, in two's complement. */
public final class Numbers {
    private Numbers() {}

    /** The low {@code width} bytes of the number. */
    public static Bytes of(long number, int width) {
        byte[] bytes = new byte[width];
        for (int i = 0; i < width; i++) {
            bytes[i] = (byte) (number >> (Byte.SIZE * (width - 1 - i)));
        }
        return Bytes.wrap(bytes);
    }

    public static Bytes ofInt(int number) {
        return of(number, Integer.BYTES);
    }

    public static Bytes ofLong(long number) {
        return of(number, Long.BYTES);
    }

    /** The number in a value of one to eight bytes. */
    public static long read(Bytes value) {
        long number = value.get(0);
        for (int i = 1; i < value.length(); i++) {
            number = number << Byte.SIZE | (value.get(i) & 0xff);
        }
        return number;
    }

    public static Bytes ofDecimal(BigDecimal number) {
        return new Encoder()
                .i32(number.scale())
                .raw(Bytes.wrap(number.unscaledValue().toByteArray()))
                .toBytes();
    }

    public static BigDecimal readDecimal(Bytes value) {
        var in = new Decoder(value);
        int scale = in.i32();
        return new BigDecimal(readVarint(in.rest()), scale);
    }

    public static BigInteger readVarint(Bytes value) {
        return new BigInteger(value.array(), value.offset(), value.length());
    }
}
