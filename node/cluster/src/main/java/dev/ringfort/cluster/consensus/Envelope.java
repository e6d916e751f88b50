package dev.ringfort.cluster.consensus;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import io.microraft.model.message.RaftMessage;

/** What one register says to another. Hosts are known to the transport, so only their seats are written. */
sealed interface Envelope {
    int FORMAT = 1;
    int RAFT = 0;
    int INQUIRY = 1;
    int DISMISSAL = 2;

    /**
     * A message of Raft itself.
     *
     * @param recruiting the sender leads and the seat is its learner's, so the node may take the seat with no state. A
     *     voter's seat is never taken like that: a node that forgot its votes and entries would break Raft.
     */
    record Raft(Seat to, boolean recruiting, RaftMessage message) implements Envelope {}

    /** From a node that hears no leader: is this still a seat? Raft itself tells a removed node nothing. */
    record Inquiry(Seat seat) implements Envelope {}

    /** The receiver's seat has left the group for good. */
    record Dismissal(Seat seat) implements Envelope {}

    default Bytes encode() {
        Encoder out = new Encoder().varint(FORMAT);
        switch (this) {
            case Raft(Seat to, boolean recruiting, RaftMessage message) -> {
                out.u8(RAFT)
                        .varint(to.since())
                        .bool(recruiting)
                        .varint(Seat.of(message.getSender()).since());
                MessageCodec.encode(message, out);
            }
            case Inquiry(Seat seat) -> out.u8(INQUIRY).varint(seat.since());
            case Dismissal(Seat seat) -> out.u8(DISMISSAL).varint(seat.since());
        }
        return out.toBytes();
    }

    static Envelope decode(HostId from, HostId to, Bytes bytes) {
        var in = new Decoder(bytes);
        int format = in.count();
        if (format != FORMAT) {
            throw new MalformedException("it is in format " + format + ", and this node reads format " + FORMAT);
        }
        int kind = in.u8();
        return switch (kind) {
            case RAFT ->
                new Raft(new Seat(to, in.varint()), in.bool(), MessageCodec.decode(new Seat(from, in.varint()), in));
            case INQUIRY -> new Inquiry(new Seat(from, in.varint()));
            case DISMISSAL -> new Dismissal(new Seat(to, in.varint()));
            default -> throw new MalformedException(kind + " is not a known kind of message");
        };
    }
}
