package dev.ringfort.cql.layout;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;

/**
 * The paths of the elements that one operation puts into a list. This is a stored format.
 *
 * <pre>
 * path   = end:u8 timestamp:i64 statement:number operation:number tick:number salt:i32 index:number
 * number = length:u8 and that many bytes, most significant first
 * </pre>
 *
 * The end is 0 for the front and 1 for the back, and the timestamp's sign bit is flipped. At the front the four fields
 * after the end are inverted, so that the later run comes first.
 */
public final class ListRun {
    public enum End {
        FRONT,
        BACK
    }

    /**
     * Orders a run among the others, and tells it from them.
     *
     * @param timestamp of the request
     * @param statement its number in the request
     * @param operation its number among the statement's operations on the list
     * @param tick orders the runs of requests with one timestamp
     * @param salt parts runs that are the same in all else
     */
    public record Origin(long timestamp, int statement, int operation, long tick, int salt) {}

    private final Bytes prefix;

    public ListRun(End end, Origin origin) {
        int mask = end == End.FRONT ? -1 : 0;
        var out = new Encoder().u8(mask + 1).i64(origin.timestamp() ^ Long.MIN_VALUE ^ mask);
        number(origin.statement(), mask, out);
        number(origin.operation(), mask, out);
        number(origin.tick(), mask, out);
        prefix = out.i32(origin.salt()).toBytes();
    }

    public Bytes path(int index) {
        var out = new Encoder(prefix.length() + 1 + Integer.BYTES).raw(prefix);
        number(index, 0, out);
        return out.toBytes();
    }

    private static void number(long value, int mask, Encoder out) {
        int length = Long.BYTES - Long.numberOfLeadingZeros(value) / Byte.SIZE;
        out.u8(length ^ mask);
        for (int i = length - 1; i >= 0; i--) {
            out.u8((int) (value >>> (Byte.SIZE * i)) ^ mask);
        }
    }
}
