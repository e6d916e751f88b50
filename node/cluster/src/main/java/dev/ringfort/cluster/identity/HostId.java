package dev.ringfort.cluster.identity;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** A node for as long as its data folder lives, whatever its address. */
public record HostId(UUID value) implements Comparable<HostId> {
    public static HostId random(RandomGenerator random) {
        return new HostId(RandomUuids.next(random));
    }

    @Override
    public int compareTo(HostId other) {
        return value.compareTo(other.value);
    }

    public void encode(Encoder out) {
        out.uuid(value);
    }

    public static HostId decode(Decoder in) {
        return new HostId(in.uuid());
    }

    @Override
    public String toString() {
        return value.toString();
    }
}
