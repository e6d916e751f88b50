package dev.ringfort.cluster.consensus;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Ports;
import io.microraft.Ordered;
import io.microraft.RaftConfig;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.RaftNodeStatus;
import io.microraft.RaftRole;
import io.microraft.executor.RaftNodeExecutor;
import io.microraft.impl.RaftNodeImpl;
import io.microraft.impl.state.RaftState;
import io.microraft.model.message.InstallSnapshotRequest;
import io.microraft.model.message.PreVoteResponse;
import io.microraft.model.message.RaftMessage;
import io.microraft.persistence.RaftStore;
import io.microraft.persistence.RestoredRaftState;
import io.microraft.transport.Transport;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** One run of MicroRaft in one seat, on the node's ports. Only for the register's loop. */
final class Participant {
    /** Each may hold a whole value, in memory and on disk. */
    private static final int MOST_UNCOMMITTED_ENTRIES = 64;

    /** A recruit whose entry was overwritten keeps asking until the membership next changes, so it asks seldom. */
    private static final Duration INQUIRY_PERIOD = Duration.ofSeconds(5);

    private static final RaftConfig CONFIG = RaftConfig.newBuilder()
            .setLeaderHeartbeatPeriodSecs(1)
            // A pause of two seconds may begin just as a heartbeat is due, and must still cost no election.
            .setLeaderHeartbeatTimeoutSecs(4)
            .setLeaderElectionTimeoutMillis(1000)
            .setCommitCountToTakeSnapshot(16)
            // MicroRaft sends one more than this.
            .setAppendEntriesRequestBatchSize(3)
            // This sizes the log in memory. Every new term adds an entry, and a log that they fill is stuck for good.
            .setMaxPendingLogEntryCount(10_000)
            .setTransferSnapshotsFromFollowersEnabled(false)
            .setRaftNodeReportPublishPeriodSecs(3600)
            .build();

    private final Seat seat;
    private final Loop loop;
    private final Register.Host host;
    private final ValueMachine machine;
    private final RaftNodeImpl raft;
    private final Steering steering;
    private long nextInquiry;

    Participant(RestoredRaftState state, RaftStore store, Ports ports, Loop loop, Register.Host host) {
        this.seat = Seat.of(state.getLocalEndpointPersistentState().getLocalEndpoint());
        this.loop = loop;
        this.host = host;
        this.machine = new ValueMachine(value -> loop.execute(() -> host.committed(value)));
        // Raft's timeouts must not jump with the time of day, and MicroRaft takes time zero for "long ago".
        long origin = ports.clock().nanos() - Duration.ofDays(1).toNanos();
        InstantSource time = () -> Instant.EPOCH.plusNanos(ports.clock().nanos() - origin);
        // The public interface shows neither the commit index nor followers' progress without a detour through a
        // future.
        raft = (RaftNodeImpl) RaftNode.newBuilder()
                .setGroupId(MessageCodec.GROUP)
                .setRestoredState(state)
                .setConfig(CONFIG)
                .setStore(store)
                .setStateMachine(machine)
                .setExecutor(new OnLoop())
                .setTransport(new ThroughHost())
                .setClock(time.withZone(ZoneOffset.UTC))
                .setRandom(Random.from(ports.random()))
                .build();
        steering = new Steering(raft, this::dismiss);
    }

    void start() {
        // A failure to start terminates the node, which the register notices.
        Futures.then(raft.start(), _ -> {}, _ -> {});
        if (!hasFailed()
                && leader().isEmpty()
                && List.copyOf(raft.state().votingMembers()).equals(List.of(seat))) {
            raft.toSingletonLeader(); // MicroRaft does this at once only if the membership has never changed.
        }
    }

    void stop() {
        Futures.then(raft.terminate(), _ -> {}, _ -> {});
    }

    Seat seat() {
        return seat;
    }

    /** MicroRaft ends itself when its store fails. */
    boolean hasFailed() {
        return raft.getStatus() == RaftNodeStatus.TERMINATED;
    }

    Optional<HostId> leader() {
        return Optional.ofNullable(raft.getLeaderEndpoint())
                .map(leader -> Seat.of(leader).host());
    }

    SortedSet<HostId> voters() {
        return raft.state().votingMembers().stream()
                .filter(voter -> !voter.equals(Seat.NOBODY))
                .map(voter -> Seat.of(voter).host())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    Holding holding() {
        RaftState state = raft.state();
        List<Object> open = LongStream.rangeClosed(
                        state.lastApplied() + 1, state.log().lastLogOrSnapshotIndex())
                .mapToObj(index -> state.log().getLogEntry(index).getOperation())
                .toList();
        return new Holding(List.copyOf(voters()), machine.after(open));
    }

    CompletableFuture<Ordered<Versioned>> replicate(Command command) {
        if (raft.state().log().lastLogOrSnapshotIndex() - raft.state().commitIndex() >= MOST_UNCOMMITTED_ENTRIES) {
            return failedFuture(new NotLeaderException(MOST_UNCOMMITTED_ENTRIES + " changes are waiting for a quorum"));
        }
        return raft.replicate(command);
    }

    void steer(List<Candidate> members) {
        if (leader().isPresent()) {
            steering.steer(members);
            return;
        }
        if (raft.getClock().millis() < nextInquiry) {
            return;
        }
        nextInquiry = raft.getClock().millis() + INQUIRY_PERIOD.toMillis();
        Bytes inquiry = new Envelope.Inquiry(seat).encode();
        members.stream()
                .filter(member -> member.up() && !member.id().equals(seat.host()))
                .forEach(member -> host.send(member.id(), inquiry));
    }

    void answerInquiry(Seat asking) {
        if (asking.hasLeft(raft.getCommittedMembers())) {
            dismiss(asking);
        }
    }

    void receive(RaftMessage message) {
        Seat sender = Seat.of(message.getSender());
        if (sender.hasLeft(raft.getCommittedMembers())) {
            dismiss(sender);
            return;
        }
        switch (message) {
            // MicroRaft ignores the term of a refusal. Two voters, one with the later term and the other with the
            // longer log, would refuse each other for ever. The next term is only the question's, echoed.
            case PreVoteResponse refusal
            when refusal.getTerm() > raft.state().term() + 1 -> raft.toFollower(refusal.getTerm());
            // From a leader that has since stepped down: MicroRaft would answer whoever leads now, or null.
            case InstallSnapshotRequest offer when !offer.isSenderLeader() -> {}
            default -> raft.handle(message);
        }
        loop.execute(() -> steering.heardFrom(sender));
    }

    private void dismiss(Seat gone) {
        host.send(gone.host(), new Envelope.Dismissal(gone).encode());
    }

    private final class ThroughHost implements Transport {
        @Override
        public void send(RaftEndpoint target, RaftMessage message) {
            Seat to = Seat.of(target);
            // A recruit that is catching up passes through memberships that hold its own earlier seat.
            if (!to.equals(Seat.NOBODY) && !to.host().equals(seat.host())) {
                RaftState state = raft.state();
                boolean recruiting =
                        state.role() == RaftRole.LEADER && state.isKnownMember(to) && !state.isVotingMember(to);
                host.send(to.host(), new Envelope.Raft(to, recruiting, message).encode());
            }
        }

        @Override
        public boolean isReachable(RaftEndpoint endpoint) {
            return true; // Only asked when followers may serve snapshots.
        }
    }

    private final class OnLoop implements RaftNodeExecutor {
        @Override
        public void execute(Runnable task) {
            task.run(); // Every call into MicroRaft is made on the loop already.
        }

        @Override
        public void submit(Runnable task) {
            loop.execute(task);
        }

        @Override
        public void schedule(Runnable task, long delay, TimeUnit unit) {
            loop.schedule(Duration.of(delay, unit.toChronoUnit()), task);
        }
    }
}
