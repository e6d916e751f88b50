package dev.ringfort.cluster.consensus;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import io.microraft.RaftEndpoint;
import io.microraft.report.RaftGroupMembers;
import java.util.UUID;

/**
 * A node's identity in Raft, for one stay in the group. A node that is recruited again gets a later seat and starts
 * with nothing, so neither its old log and votes nor old messages to it can count.
 *
 * @param since the log index of the membership that the seat was added to
 */
record Seat(HostId host, long since) implements RaftEndpoint {
    /** MicroRaft needs a voter to name, also for a recruit that has not yet been told of any. */
    static final Seat NOBODY = new Seat(new HostId(new UUID(0, 0)), 0);

    static Seat of(RaftEndpoint endpoint) {
        return (Seat) endpoint;
    }

    /** A seat enters in the very next membership or never, so one that is missing from any later one is gone for good. */
    boolean hasLeft(RaftGroupMembers committed) {
        return committed.getLogIndex() > since && !committed.getMembers().contains(this);
    }

    @Override
    public Object getId() {
        return host + "/" + since;
    }

    static void encode(RaftEndpoint endpoint, Encoder out) {
        of(endpoint).host.encode(out);
        out.varint(of(endpoint).since);
    }

    static RaftEndpoint decode(Decoder in) {
        return new Seat(HostId.decode(in), in.varint());
    }
}
