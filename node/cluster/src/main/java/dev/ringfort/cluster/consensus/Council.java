package dev.ringfort.cluster.consensus;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The group as its leader sees it, and the next step towards the voters that it should have: three members, in as many
 * datacenters as possible, then not lost, then in as many racks as possible. A vote moves only if that gains something.
 *
 * @param members the cluster's members; only one that is up can be recruited
 */
record Council(HostId leader, List<Voter> voters, Optional<Learner> learner, List<Candidate> members) {
    /** With four voters MicroRaft commits on two, which is not safe around a change of membership. */
    static final int MOST_VOTERS = 3;

    enum Health {
        LIVE,
        SILENT,
        /** Silent for longer than a restart takes. */
        LOST
    }

    record Voter(HostId id, Health health) {}

    record Learner(HostId id, boolean caughtUp) {}

    sealed interface Step {
        record Recruit(HostId node) implements Step {}

        record Promote(HostId learner) implements Step {}

        record Remove(HostId node) implements Step {}

        /** A leader that has to go first passes the lead on, which spares the group an election timeout. */
        record HandOver(HostId voter) implements Step {}

        record Stay() implements Step {}
    }

    private record Worth(long members, long datacenters, long notLost, long racks) {
        static final Comparator<Worth> ACROSS_DATACENTERS =
                Comparator.comparingLong(Worth::members).thenComparingLong(Worth::datacenters);
        static final Comparator<Worth> ORDER =
                ACROSS_DATACENTERS.thenComparingLong(Worth::notLost).thenComparingLong(Worth::racks);
    }

    /** A vote for the successor: a new one while there are too few, or else that of a voter. */
    private record Succession(Candidate successor, Optional<Voter> leaving) {}

    Step next() {
        Optional<Succession> best = members.stream()
                .filter(member -> member.up()
                        && voters.stream().noneMatch(voter -> voter.id().equals(member.id())))
                .flatMap(this::successionsTo)
                .filter(this::isSafeAndGains)
                .max(Comparator.comparing((Succession succession) -> worth(after(succession)), Worth.ORDER)
                        .thenComparing(succession -> isLearner(succession.successor()))
                        .thenComparing(succession ->
                                succession.leaving().filter(this::leads).isEmpty())
                        .thenComparing(succession -> succession.successor().id()));
        if (learner.isPresent()
                && best.filter(succession -> isLearner(succession.successor())).isEmpty()) {
            return hasLiveQuorum(voters) ? new Step.Remove(learner.get().id()) : new Step.Stay();
        }
        return best.map(this::advance).orElseGet(this::shedIdleSeat);
    }

    private Stream<Succession> successionsTo(Candidate successor) {
        return voters.size() < MOST_VOTERS
                ? Stream.of(new Succession(successor, Optional.empty()))
                : voters.stream().map(voter -> new Succession(successor, Optional.of(voter)));
    }

    /** Health and racks never move a vote between datacenters, so an outage cannot draw the majority elsewhere. */
    private boolean isSafeAndGains(Succession succession) {
        boolean withinDatacenter = succession
                .leaving()
                .flatMap(this::locationOf)
                .filter(from -> from.datacenter()
                        .equals(succession.successor().location().datacenter()))
                .isPresent();
        Comparator<Worth> order = withinDatacenter ? Worth.ORDER : Worth.ACROSS_DATACENTERS;
        return order.compare(worth(after(succession)), worth(voters)) > 0
                && hasLiveQuorum(succession.leaving().map(this::without).orElse(voters));
    }

    private Step advance(Succession succession) {
        HostId successor = succession.successor().id();
        if (learner.isEmpty()) {
            return new Step.Recruit(successor);
        }
        if (!learner.get().caughtUp()) {
            return new Step.Stay();
        }
        return succession.leaving().map(this::unseat).orElse(new Step.Promote(successor));
    }

    private Step shedIdleSeat() {
        return voters.stream()
                .filter(voter -> (locationOf(voter).isEmpty() || hasResigned(voter)) && hasLiveQuorum(without(voter)))
                .min(Comparator.comparing(this::leads))
                .map(this::unseat)
                .orElse(new Step.Stay());
    }

    private boolean hasResigned(Voter voter) {
        return voter.health() == Health.LOST
                && members.stream().anyMatch(member -> member.id().equals(voter.id()) && member.seatless());
    }

    private Step unseat(Voter voter) {
        if (!leads(voter)) {
            return new Step.Remove(voter.id());
        }
        // The others have a live quorum, and there are at most two, so both are live. One that stays is better.
        return without(voter).stream()
                .filter(other -> locationOf(other).isPresent())
                .findFirst()
                .<Step>map(other -> new Step.HandOver(other.id()))
                .orElse(new Step.Stay());
    }

    private List<Voter> after(Succession succession) {
        return Stream.concat(
                        succession.leaving().map(this::without).orElse(voters).stream(),
                        Stream.of(new Voter(succession.successor().id(), Health.LIVE)))
                .toList();
    }

    private Worth worth(List<Voter> group) {
        List<Location> locations =
                group.stream().flatMap(voter -> locationOf(voter).stream()).toList();
        return new Worth(
                locations.size(),
                locations.stream().map(Location::datacenter).distinct().count(),
                group.stream().filter(voter -> voter.health() != Health.LOST).count(),
                locations.stream().distinct().count());
    }

    private static boolean hasLiveQuorum(List<Voter> group) {
        return group.stream().filter(voter -> voter.health() == Health.LIVE).count() > group.size() / 2;
    }

    private List<Voter> without(Voter leaving) {
        return voters.stream().filter(voter -> !voter.equals(leaving)).toList();
    }

    /** Nothing for a voter that is no longer a member. */
    private Optional<Location> locationOf(Voter voter) {
        return members.stream()
                .filter(member -> member.id().equals(voter.id()))
                .map(Candidate::location)
                .findFirst();
    }

    private boolean leads(Voter voter) {
        return voter.id().equals(leader);
    }

    private boolean isLearner(Candidate member) {
        return learner.filter(present -> present.id().equals(member.id())).isPresent();
    }
}
