package dev.ringfort.cluster.consensus;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import io.microraft.MembershipChangeMode;
import io.microraft.RaftEndpoint;
import io.microraft.model.RaftModelFactory;
import io.microraft.model.groupop.UpdateRaftGroupMembersOp;
import io.microraft.model.impl.DefaultRaftModelFactory;
import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import java.util.Collection;

/** Log entries and snapshots as bytes, the same on disk and in messages. */
final class LogCodec {
    static final RaftModelFactory MODELS = new DefaultRaftModelFactory();

    private static final int NEW_TERM = 0;
    private static final int COMPARE_AND_SET = 1;
    private static final int MEMBERSHIP = 2;

    private LogCodec() {}

    static void encodeEntry(LogEntry entry, Encoder out) {
        out.varint(entry.getIndex()).varint(entry.getTerm());
        switch (entry.getOperation()) {
            case Command.NewTerm() -> out.u8(NEW_TERM);
            case Command.CompareAndSet(long expected, Bytes value) ->
                out.u8(COMPARE_AND_SET).varint(expected).bytes(value);
            case UpdateRaftGroupMembersOp change -> {
                out.u8(MEMBERSHIP)
                        .list(change.getMembers(), Seat::encode)
                        .list(change.getVotingMembers(), Seat::encode);
                Seat.encode(change.getEndpoint(), out);
                out.constant(change.getMode());
            }
            default -> throw new IllegalArgumentException("the log cannot hold " + entry.getOperation());
        }
    }

    static LogEntry decodeEntry(Decoder in) {
        return MODELS.createLogEntryBuilder()
                .setIndex(in.varint())
                .setTerm(in.count())
                .setOperation(decodeOperation(in))
                .build();
    }

    static SnapshotChunk snapshot(long index, int term, RaftGroupMembersView members, Versioned value) {
        return MODELS.createSnapshotChunkBuilder()
                .setIndex(index)
                .setTerm(term)
                .setGroupMembersView(members)
                .setOperation(value)
                .setSnapshotChunkIndex(0)
                .setSnapshotChunkCount(1)
                .build();
    }

    static void encodeSnapshot(SnapshotChunk snapshot, Encoder out) {
        out.varint(snapshot.getIndex()).varint(snapshot.getTerm());
        encodeMembers(snapshot.getGroupMembersView(), out);
        ((Versioned) snapshot.getOperation()).encode(out);
    }

    static SnapshotChunk decodeSnapshot(Decoder in) {
        return snapshot(in.varint(), in.count(), decodeMembers(in), Versioned.decode(in));
    }

    static RaftGroupMembersView members(long index, Collection<RaftEndpoint> all, Collection<RaftEndpoint> voters) {
        return MODELS.createRaftGroupMembersViewBuilder()
                .setLogIndex(index)
                .setMembers(all)
                .setVotingMembers(voters)
                .build();
    }

    static void encodeMembers(RaftGroupMembersView members, Encoder out) {
        out.varint(members.getLogIndex())
                .list(members.getMembers(), Seat::encode)
                .list(members.getVotingMembers(), Seat::encode);
    }

    static RaftGroupMembersView decodeMembers(Decoder in) {
        return members(in.varint(), in.list(Seat::decode), in.list(Seat::decode));
    }

    private static Object decodeOperation(Decoder in) {
        int kind = in.u8();
        return switch (kind) {
            case NEW_TERM -> new Command.NewTerm();
            case COMPARE_AND_SET ->
                new Command.CompareAndSet(in.varint(), in.bytes().detached());
            case MEMBERSHIP ->
                MODELS.createUpdateRaftGroupMembersOpBuilder()
                        .setMembers(in.list(Seat::decode))
                        .setVotingMembers(in.list(Seat::decode))
                        .setEndpoint(Seat.decode(in))
                        .setMode(in.constant(MembershipChangeMode.class))
                        .build();
            default -> throw new MalformedException(kind + " is not a known kind of log entry");
        };
    }
}
