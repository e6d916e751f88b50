package dev.ringfort.cluster.messaging;

import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import org.jspecify.annotations.Nullable;

/**
 * The first frame in each direction. The accepting side always answers with its own, and takes calls only if the
 * caller is of its cluster and meant to reach this very node, so a reused address leads nowhere.
 *
 * @param cluster null from an empty node that only asks which cluster is here
 * @param to null from a node that only asks who is here
 * @param standing for the other side's {@link Gate}
 */
record Hello(
        @Nullable ClusterId cluster, HostId from, @Nullable HostId to, Bytes standing) {
    private static final int MAGIC = 0x52465254; // "RFRT"

    /** The newest format that this release speaks. Two nodes use the older of theirs, so the newer one adapts. */
    private static final int VERSION = 3;

    /** Earlier formats cannot tell a folder that has gone back in time from a sound one. */
    private static final int OLDEST_VERSION = 3;

    Bytes toFrame() {
        Encoder out = new Encoder().i32(MAGIC).varint(VERSION).nullable(cluster, ClusterId::encode);
        from.encode(out);
        return out.nullable(to, HostId::encode).bytes(standing).toBytes();
    }

    static Hello fromFrame(Bytes frame) {
        var in = new Decoder(frame);
        if (in.i32() != MAGIC) {
            throw new MalformedException("the other side is not a Ringfort node");
        }
        int version = in.count();
        if (version < OLDEST_VERSION) {
            throw new MalformedException(
                    "the other side speaks internode format %d, and this release needs format %d or later"
                            .formatted(version, OLDEST_VERSION));
        }
        return new Hello(
                in.nullable(ClusterId::decode),
                HostId.decode(in),
                in.nullable(HostId::decode),
                in.bytes().detached());
    }
}
