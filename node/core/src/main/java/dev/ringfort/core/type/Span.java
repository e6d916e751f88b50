package dev.ringfort.core.type;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;

/** A value of the type {@code duration}. Its parts do not convert into each other, and have one sign. */
public record Span(int months, int days, long nanos) {
    public Bytes toBytes() {
        var out = new Encoder(16);
        write(months, out);
        write(days, out);
        write(nanos, out);
        return out.toBytes();
    }

    /** Throws a {@link MalformedException} unless the bytes are a duration. */
    static void check(Bytes value) {
        var in = new Decoder(value);
        long months = read(in);
        long days = read(in);
        long nanos = read(in);
        if (in.hasMore() || months != (int) months || days != (int) days) {
            throw new MalformedException("a duration is months and days of 32 bits each, then nanoseconds");
        }
        if ((months < 0 || days < 0 || nanos < 0) && (months > 0 || days > 0 || nanos > 0)) {
            throw new MalformedException("the months, days and nanoseconds of a duration must have one sign");
        }
    }

    /** The protocol's [vint]: zig-zag, big-endian, with as many leading ones as bytes follow the first. */
    private static void write(long number, Encoder out) {
        long zigzag = number << 1 ^ number >> 63;
        int following = Math.min(Long.BYTES, (63 - Long.numberOfLeadingZeros(zigzag | 1)) / 7);
        int first = following == Long.BYTES ? 0 : (int) (zigzag >>> (Byte.SIZE * following));
        out.u8(first | ~(0xff >> following)).raw(Numbers.of(zigzag, following));
    }

    private static long read(Decoder in) {
        int first = in.u8();
        int following = Integer.numberOfLeadingZeros(~(first << 24));
        long zigzag = first & (0xff >> following);
        for (int i = 0; i < following; i++) {
            zigzag = zigzag << Byte.SIZE | in.u8();
        }
        return zigzag >>> 1 ^ -(zigzag & 1);
    }
}
