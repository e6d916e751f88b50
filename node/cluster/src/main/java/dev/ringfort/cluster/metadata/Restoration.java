package dev.ringfort.cluster.metadata;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.UUID;

/**
 * The backup that a cluster's first data comes from. It stays when it is done, so that no cluster is restored twice.
 *
 * @param done until then the nodes refuse every request of a client
 */
public record Restoration(UUID backup, String name, boolean done) {
    public Restoration asDone() {
        return new Restoration(backup, name, true);
    }

    void encode(Encoder out) {
        out.uuid(backup).text(name).bool(done);
    }

    static Restoration decode(Decoder in) {
        return new Restoration(in.uuid(), in.text(), in.bool());
    }
}
