package dev.ringfort.core.type;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/** The protocol's [unsigned vint]: big-endian, with as many leading ones as bytes follow the first. */
final class Vints {
    private Vints() {}

    static void write(long number, Encoder out) {
        int following = Math.min(Long.BYTES, (63 - Long.numberOfLeadingZeros(number | 1)) / 7);
        int first = following == Long.BYTES ? 0 : (int) (number >>> (Byte.SIZE * following));
        out.u8(first | ~(0xff >> following)).raw(Numbers.of(number, following));
    }

    static long read(Decoder in) {
        int first = in.u8();
        int following = Integer.numberOfLeadingZeros(~(first << 24));
        long number = first & (0xff >> following);
        for (int i = 0; i < following; i++) {
            number = number << Byte.SIZE | in.u8();
        }
        return number;
    }
}
