package dev.ringfort.cluster.consensus;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.port.Futures;
import io.microraft.MembershipChangeMode;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNodeStatus;
import io.microraft.RaftRole;
import io.microraft.impl.RaftNodeImpl;
import io.microraft.impl.state.FollowerState;
import io.microraft.impl.state.RaftState;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows the {@link Council} what the leader knows, and takes its step. Only for the register's loop. */
final class Steering {
    private static final Logger LOG = LoggerFactory.getLogger(Steering.class);

    /** Two missed heartbeats. */
    private static final Duration SILENT_AFTER = Duration.ofMillis(2500);
    /** Longer than a restart, so that a rolling one moves no vote. */
    private static final Duration LOST_AFTER = Duration.ofSeconds(30);

    private static final Duration RECRUIT_PATIENCE = Duration.ofSeconds(10);
    /** A busy log is always a little ahead of a learner. */
    private static final int CAUGHT_UP_WITHIN_ENTRIES = 8;

    private final RaftNodeImpl raft;
    private final Consumer<Seat> removed;
    /** When each recruit that never answered may be tried again; meanwhile others get their turn. */
    private final Map<HostId, Long> passedOverUntil = new HashMap<>();

    /** The members as they were last given, while the voters are not yet the right ones. */
    private @Nullable List<Candidate> unsettled;

    Steering(RaftNodeImpl raft, Consumer<Seat> removed) {
        this.raft = raft;
        this.removed = removed;
    }

    void steer(List<Candidate> members) {
        steer(members, Seat.NOBODY);
    }

    /** Goes on without waiting for the timer, which keeps the moment with two voters short. */
    void heardFrom(Seat sender) {
        if (unsettled != null) {
            steer(unsettled, sender);
        }
    }

    private void steer(List<Candidate> members, Seat justHeard) {
        RaftState state = raft.state();
        if (state.role() == RaftRole.LEADER && !hearsQuorum()) {
            raft.toFollower(state.term());
        }
        unsettled = state.role() == RaftRole.LEADER ? members : null;
        if (unsettled == null || raft.getStatus() != RaftNodeStatus.ACTIVE || state.leadershipTransferState() != null) {
            return;
        }
        switch (observe(members).next()) {
            case Council.Step.Stay() -> unsettled = null;
            case Council.Step.Recruit(HostId node) ->
                change(new Seat(node, membershipIndex()), MembershipChangeMode.ADD_LEARNER, () -> {});
            case Council.Step.Promote(HostId learner) ->
                change(seatOf(learner), MembershipChangeMode.ADD_OR_PROMOTE_TO_FOLLOWER, () -> {});
            case Council.Step.Remove(HostId node) -> remove(seatOf(node), justHeard);
            case Council.Step.HandOver(HostId voter) ->
                Futures.then(raft.transferLeadership(seatOf(voter)), _ -> {}, Steering::willBeRetried);
        }
    }

    /**
     * Two voters need each other, so the third goes only on a word from the one that stays. That one may have died since
     * its last heartbeat, and then a single failure would cost the quorum. A word can be long on its way, so it must also
     * have answered the entry that recruited the successor.
     */
    private void remove(Seat seat, Seat justHeard) {
        if (!raft.state().isVotingMember(seat)
                || raft.state().remoteVotingMembers().stream()
                        .allMatch(voter -> voter.equals(seat) || (voter.equals(justHeard) && hasMembership(voter)))) {
            change(seat, MembershipChangeMode.REMOVE_MEMBER, () -> removed.accept(seat));
        }
    }

    private boolean hasMembership(RaftEndpoint voter) {
        return progress(Seat.of(voter)).matchIndex() >= membershipIndex();
    }

    /** MicroRaft's own check counts a learner, so a leader that is cut off with one would claim the lead for ever. */
    private boolean hearsQuorum() {
        Duration timeout = Duration.ofSeconds(raft.getConfig().getLeaderHeartbeatTimeoutSecs());
        long others = raft.state().remoteVotingMembers().stream()
                .filter(voter -> !hasBeenSilent(Seat.of(voter), timeout))
                .count();
        return others + 1 >= raft.state().leaderElectionQuorumSize();
    }

    private Council observe(List<Candidate> members) {
        long now = raft.getClock().millis();
        Optional<Seat> learner =
                seats().filter(seat -> !raft.state().isVotingMember(seat)).findFirst();
        learner.filter(seat -> hasBeenSilent(seat, RECRUIT_PATIENCE))
                .ifPresent(seat -> passedOverUntil.put(seat.host(), now + LOST_AFTER.toMillis()));
        passedOverUntil.values().removeIf(until -> until <= now);
        return new Council(
                Seat.of(raft.getLocalEndpoint()).host(),
                seats().filter(raft.state()::isVotingMember)
                        .map(seat -> new Council.Voter(seat.host(), health(seat, members)))
                        .toList(),
                learner.map(seat -> new Council.Learner(seat.host(), isCaughtUp(seat))),
                members.stream()
                        .map(m -> new Candidate(
                                m.id(), m.location(), m.up() && !passedOverUntil.containsKey(m.id()), m.seatless()))
                        .toList());
    }

    private Council.Health health(Seat voter, List<Candidate> members) {
        if (voter.equals(raft.getLocalEndpoint())) {
            return Council.Health.LIVE;
        }
        if (hasBeenSilent(voter, LOST_AFTER)) {
            return Council.Health.LOST;
        }
        boolean down = members.stream().anyMatch(member -> member.id().equals(voter.host()) && !member.up());
        return isAnswering(voter) && !down ? Council.Health.LIVE : Council.Health.SILENT;
    }

    private boolean isCaughtUp(Seat learner) {
        return isAnswering(learner)
                && progress(learner).matchIndex() + CAUGHT_UP_WITHIN_ENTRIES
                        >= raft.state().commitIndex()
                && progress(learner).matchIndex() > learner.since();
    }

    /** A new leader starts out as if it had just heard from everyone, but only an answer gives a match. */
    private boolean isAnswering(Seat seat) {
        return progress(seat).matchIndex() > 0 && !hasBeenSilent(seat, SILENT_AFTER);
    }

    private boolean hasBeenSilent(Seat seat, Duration duration) {
        return raft.getClock().millis() - progress(seat).responseTimestamp() > duration.toMillis();
    }

    private FollowerState progress(Seat seat) {
        return raft.state().leaderState().getFollowerState(seat);
    }

    private void change(Seat seat, MembershipChangeMode mode, Runnable committed) {
        Futures.then(
                raft.changeMembership(seat, mode, membershipIndex()), _ -> committed.run(), Steering::willBeRetried);
    }

    private static void willBeRetried(Throwable failure) {
        LOG.debug("A change of voters did not go through", failure);
    }

    private long membershipIndex() {
        return raft.getCommittedMembers().getLogIndex();
    }

    private Stream<Seat> seats() {
        return raft.getCommittedMembers().getMembers().stream().map(Seat::of);
    }

    private Seat seatOf(HostId node) {
        return seats().filter(seat -> seat.host().equals(node)).findFirst().orElseThrow();
    }
}
