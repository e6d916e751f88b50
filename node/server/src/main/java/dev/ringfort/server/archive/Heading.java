package dev.ringfort.server.archive;

import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.time.Instant;
import java.util.UUID;

/** Which backup a name stands for. It is written first, and keeps the files that the backup uploads from being deleted. */
public record Heading(UUID id, ClusterId cluster, Instant begun) {
    void encode(Encoder out) {
        cluster.encode(out.uuid(id));
        out.i64(begun.toEpochMilli());
    }

    static Heading decode(Decoder in) {
        return new Heading(in.uuid(), ClusterId.decode(in), Instant.ofEpochMilli(in.i64()));
    }
}
