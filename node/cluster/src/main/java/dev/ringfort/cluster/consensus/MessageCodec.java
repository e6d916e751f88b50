package dev.ringfort.cluster.consensus;

import static dev.ringfort.cluster.consensus.LogCodec.MODELS;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import io.microraft.model.message.AppendEntriesFailureResponse;
import io.microraft.model.message.AppendEntriesRequest;
import io.microraft.model.message.AppendEntriesSuccessResponse;
import io.microraft.model.message.InstallSnapshotRequest;
import io.microraft.model.message.InstallSnapshotResponse;
import io.microraft.model.message.PreVoteRequest;
import io.microraft.model.message.PreVoteResponse;
import io.microraft.model.message.RaftMessage;
import io.microraft.model.message.TriggerLeaderElectionRequest;
import io.microraft.model.message.VoteRequest;
import io.microraft.model.message.VoteResponse;
import java.util.List;

/**
 * MicroRaft's messages as bytes. The sender is known from the {@link Envelope}. Left out is what only serves features
 * that are not used: queries, and snapshots in several chunks or from followers.
 */
final class MessageCodec {
    static final String GROUP = "metadata";

    private static final int APPEND = 0;
    private static final int APPENDED = 1;
    private static final int NOT_APPENDED = 2;
    private static final int SNAPSHOT = 3;
    private static final int SNAPSHOT_WANTED = 4;
    private static final int PRE_VOTE_REQUEST = 5;
    private static final int PRE_VOTE = 6;
    private static final int VOTE_REQUEST = 7;
    private static final int VOTE = 8;
    private static final int TAKE_OVER = 9;

    private MessageCodec() {}

    static void encode(RaftMessage message, Encoder out) {
        out.varint(message.getTerm());
        switch (message) {
            case AppendEntriesRequest m ->
                out.u8(APPEND)
                        .varint(m.getFlowControlSequenceNumber())
                        .varint(m.getPreviousLogIndex())
                        .varint(m.getPreviousLogTerm())
                        .varint(m.getCommitIndex())
                        .list(m.getLogEntries(), LogCodec::encodeEntry);
            case AppendEntriesSuccessResponse m ->
                out.u8(APPENDED).varint(m.getFlowControlSequenceNumber()).varint(m.getLastLogIndex());
            case AppendEntriesFailureResponse m ->
                out.u8(NOT_APPENDED).varint(m.getFlowControlSequenceNumber()).varint(m.getExpectedNextIndex());
            case InstallSnapshotRequest m -> {
                out.u8(SNAPSHOT)
                        .varint(m.getFlowControlSequenceNumber())
                        .bool(m.isSenderLeader())
                        .varint(m.getSnapshotIndex())
                        .varint(m.getSnapshotTerm())
                        .nullable(m.getSnapshotChunk(), LogCodec::encodeSnapshot);
                LogCodec.encodeMembers(m.getGroupMembersView(), out);
            }
            case InstallSnapshotResponse m ->
                out.u8(SNAPSHOT_WANTED).varint(m.getFlowControlSequenceNumber()).varint(m.getSnapshotIndex());
            case PreVoteRequest m ->
                out.u8(PRE_VOTE_REQUEST).varint(m.getLastLogIndex()).varint(m.getLastLogTerm());
            case PreVoteResponse m -> out.u8(PRE_VOTE).bool(m.isGranted());
            case VoteRequest m ->
                out.u8(VOTE_REQUEST)
                        .varint(m.getLastLogIndex())
                        .varint(m.getLastLogTerm())
                        .bool(m.isSticky());
            case VoteResponse m -> out.u8(VOTE).bool(m.isGranted());
            case TriggerLeaderElectionRequest m ->
                out.u8(TAKE_OVER).varint(m.getLastLogIndex()).varint(m.getLastLogTerm());
            default -> throw new IllegalArgumentException("cannot send a " + message.getClass());
        }
    }

    static RaftMessage decode(Seat sender, Decoder in) {
        int term = in.count();
        int kind = in.u8();
        return switch (kind) {
            case APPEND, APPENDED, NOT_APPENDED -> decodeReplication(kind, sender, term, in);
            case SNAPSHOT, SNAPSHOT_WANTED -> decodeSnapshotTransfer(kind, sender, term, in);
            default -> decodeElection(kind, sender, term, in);
        };
    }

    private static RaftMessage decodeReplication(int kind, Seat sender, int term, Decoder in) {
        return switch (kind) {
            case APPEND ->
                MODELS.createAppendEntriesRequestBuilder()
                        .setGroupId(GROUP)
                        .setSender(sender)
                        .setTerm(term)
                        .setFlowControlSequenceNumber(in.varint())
                        .setPreviousLogIndex(in.varint())
                        .setPreviousLogTerm(in.count())
                        .setCommitIndex(in.varint())
                        .setLogEntries(in.list(LogCodec::decodeEntry))
                        .build();
            case APPENDED ->
                MODELS.createAppendEntriesSuccessResponseBuilder()
                        .setGroupId(GROUP)
                        .setSender(sender)
                        .setTerm(term)
                        .setFlowControlSequenceNumber(in.varint())
                        .setLastLogIndex(in.varint())
                        .build();
            default ->
                MODELS.createAppendEntriesFailureResponseBuilder()
                        .setGroupId(GROUP)
                        .setSender(sender)
                        .setTerm(term)
                        .setFlowControlSequenceNumber(in.varint())
                        .setExpectedNextIndex(in.varint())
                        .build();
        };
    }

    private static RaftMessage decodeSnapshotTransfer(int kind, Seat sender, int term, Decoder in) {
        if (kind == SNAPSHOT_WANTED) {
            return MODELS.createInstallSnapshotResponseBuilder()
                    .setGroupId(GROUP)
                    .setSender(sender)
                    .setTerm(term)
                    .setFlowControlSequenceNumber(in.varint())
                    .setSnapshotIndex(in.varint())
                    .build();
        }
        return MODELS.createInstallSnapshotRequestBuilder()
                .setGroupId(GROUP)
                .setSender(sender)
                .setTerm(term)
                .setFlowControlSequenceNumber(in.varint())
                .setSenderLeader(in.bool())
                .setSnapshotIndex(in.varint())
                .setSnapshotTerm(in.count())
                .setSnapshotChunk(in.nullable(LogCodec::decodeSnapshot))
                .setGroupMembersView(LogCodec.decodeMembers(in))
                .setTotalSnapshotChunkCount(1)
                .setSnapshottedMembers(List.of(sender))
                .build();
    }

    private static RaftMessage decodeElection(int kind, Seat sender, int term, Decoder in) {
        return switch (kind) {
            case PRE_VOTE_REQUEST ->
                MODELS.createPreVoteRequestBuilder()
                        .setGroupId(GROUP)
                        .setSender(sender)
                        .setTerm(term)
                        .setLastLogIndex(in.varint())
                        .setLastLogTerm(in.count())
                        .build();
            case PRE_VOTE ->
                MODELS.createPreVoteResponseBuilder()
                        .setGroupId(GROUP)
                        .setSender(sender)
                        .setTerm(term)
                        .setGranted(in.bool())
                        .build();
            case VOTE_REQUEST ->
                MODELS.createVoteRequestBuilder()
                        .setGroupId(GROUP)
                        .setSender(sender)
                        .setTerm(term)
                        .setLastLogIndex(in.varint())
                        .setLastLogTerm(in.count())
                        .setSticky(in.bool())
                        .build();
            case VOTE ->
                MODELS.createVoteResponseBuilder()
                        .setGroupId(GROUP)
                        .setSender(sender)
                        .setTerm(term)
                        .setGranted(in.bool())
                        .build();
            case TAKE_OVER ->
                MODELS.createTriggerLeaderElectionRequestBuilder()
                        .setGroupId(GROUP)
                        .setSender(sender)
                        .setTerm(term)
                        .setLastLogIndex(in.varint())
                        .setLastLogTerm(in.count())
                        .build();
            default -> throw new MalformedException(kind + " is not a known kind of Raft message");
        };
    }
}
