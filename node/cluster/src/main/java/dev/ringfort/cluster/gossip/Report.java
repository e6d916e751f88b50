package dev.ringfort.cluster.gossip;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node says of itself in every heartbeat.
 *
 * @param voters the voters of the metadata log if this node is one; otherwise none
 * @param seated whether it has a vote, even if it cannot use it now
 * @param move present if this node drives one
 */
public record Report(
        boolean serving,
        long diskBytes,
        Epoch epoch,
        List<HostId> voters,
        boolean seated,
        boolean leads,
        Floor floor,
        @Nullable MoveProgress move) {
    void encode(Encoder out) {
        epoch.encode(out.bool(serving).varint(diskBytes));
        floor.encode(out.list(voters, HostId::encode).bool(seated).bool(leads));
        out.nullable(move, MoveProgress::encode);
    }

    static Report decode(Decoder in) {
        return new Report(
                in.bool(),
                in.varint(),
                Epoch.decode(in),
                in.list(HostId::decode),
                in.bool(),
                in.bool(),
                Floor.decode(in),
                in.nullable(MoveProgress::decode));
    }
}
