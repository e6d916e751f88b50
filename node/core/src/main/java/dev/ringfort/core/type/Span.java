package dev.ringfort.core.type;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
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
    @CanIgnoreReturnValue
    public static Span of(Bytes value) {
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
        return new Span((int) months, (int) days, nanos);
    }

    /** The protocol's [vint], which is zig-zag. */
    private static void write(long number, Encoder out) {
        Vints.write(number << 1 ^ number >> 63, out);
    }

    private static long read(Decoder in) {
        long zigzag = Vints.read(in);
        return zigzag >>> 1 ^ -(zigzag & 1);
    }
}
