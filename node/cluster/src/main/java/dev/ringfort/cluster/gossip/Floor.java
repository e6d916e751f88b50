package dev.ringfort.cluster.gossip;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/**
 * How far back the writes reach that a node may still send.
 *
 * @param second it has made none of them before this second, by its own clock
 * @param age the seconds since it made the oldest, at most, however its clock has been set meanwhile
 * @param clock the second that its clock shows
 */
public record Floor(long second, long age, long clock) {
    public static final Floor UNKNOWN = new Floor(0, 0, 0);

    void encode(Encoder out) {
        out.varint(second).varint(age).varint(clock);
    }

    static Floor decode(Decoder in) {
        return new Floor(in.varint(), in.varint(), in.varint());
    }
}
