package dev.ringfort.cluster.identity;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** Drawn once, when a cluster is founded. Nodes with different ones refuse each other. */
public record ClusterId(UUID value) {
    public static ClusterId random(RandomGenerator random) {
        return new ClusterId(RandomUuids.next(random));
    }

    public void encode(Encoder out) {
        out.uuid(value);
    }

    public static ClusterId decode(Decoder in) {
        return new ClusterId(in.uuid());
    }

    @Override
    public String toString() {
        return value.toString();
    }
}
