package dev.ringfort.operator.cluster;

import dev.ringfort.admin.Ring;
import dev.ringfort.operator.ledger.Ledger.Seat;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.Datacenter;
import dev.ringfort.operator.survey.Answer;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Members that are gone for good. Giving one up cannot be undone, so silence is never enough: either its volume is known
 * to be gone while other copies of its data are left, or the user has declared its datacenter lost.
 */
record Losses(Desired desired, Observed observed) {

    Stream<Step.Action> actions() {
        Optional<Answer.Enrolled> contact = observed.contactWithQuorum();
        if (contact.isEmpty()) {
            return recovery().stream();
        }
        var shrinking = new Shrinking(desired, observed);
        Stream<UUID> unwanted = observed.seats()
                .filter(seat -> shrinking.dispensable(seat.slot()) && mayGiveUp(seat))
                .flatMap(seat -> observed.occupant(seat).stream())
                .map(Ring.Member::hostId);
        InetSocketAddress through = contact.get().address();
        return Stream.concat(
                lostDatacenters()
                        .filter(name -> mayShutOut(name) && !remaining(name).isEmpty())
                        .map(name -> new Step.ShutOut(through, remaining(name), true)),
                Stream.concat(unwanted, strays())
                        .filter(hostId -> !observed.hasDeparted(hostId))
                        .map(hostId -> new Step.ShutOut(through, List.of(hostId), false)));
    }

    Stream<Finding> findings() {
        return lostDatacenters()
                .filter(datacenter ->
                        !observed.ringKnown() || !remaining(datacenter).isEmpty())
                .map(this::finding);
    }

    /** Whether the member of a seat may be replaced or removed, since its volume is gone. */
    boolean mayGiveUp(Seat seat) {
        return observed.volumeGone(seat)
                && observed.occupant(seat)
                        .map(member -> !observed.seenUp(member.hostId()) && expendable(member))
                        .orElse(true);
    }

    /** Whether the other members are known to have a copy of all that this one has. */
    boolean expendable(Ring.Member member) {
        return !holdsReplicas(member)
                || observed.hasDeparted(member.hostId())
                || (observed.keyspacesKnown() && endangeredBy(member).isEmpty());
    }

    /** A keyspace that may have no copy of some rows without this member and those that are gone already. */
    Optional<Replication> endangeredBy(Ring.Member member) {
        Set<UUID> wiped =
                occupants(seat -> observed.volumeGone(seat) || doomed(seat)).collect(Collectors.toSet());
        Predicate<Ring.Member> gone = other -> other.equals(member)
                || wiped.contains(other.hostId())
                || observed.hasDeparted(other.hostId())
                || desired.lost(other.datacenter());
        return observed.keyspaces()
                .map(Replication::asFilled)
                .filter(keyspace -> keyspace.hasTables() && holdsReplicas(member))
                .filter(keyspace -> keyspace.anywhere() > 0
                        ? mayAllBe(gone, keyspace.anywhere(), observed.members())
                        : keyspace.in(member.datacenter()) > 0
                                && keyspace.replicas().keySet().stream()
                                        .allMatch(name -> mayAllBe(gone, keyspace.in(name), observed.members(name))))
                .findFirst();
    }

    /** Its claim has been deleted and it does not serve, so the volume may go at any moment. */
    private boolean doomed(Seat seat) {
        return observed.claim(seat.slot()).map(Claim::deleting).orElse(true)
                && observed.pod(seat.slot()).filter(observed::serves).isEmpty();
    }

    /** The members of these seats, and those whose heirs have been named already. */
    private Stream<UUID> occupants(Predicate<Seat> chosen) {
        return observed.seats()
                .filter(seat -> chosen.test(seat)
                        || (seat.replaces() != null
                                && observed.member(seat.hostId()).isEmpty()))
                .flatMap(seat -> observed.occupant(seat).stream())
                .map(Ring.Member::hostId);
    }

    /** Whether some row's replicas, taken from these members, may all be gone. Racks are not counted on. */
    private static boolean mayAllBe(Predicate<Ring.Member> gone, int replicas, Stream<Ring.Member> members) {
        List<Ring.Member> holders = members.filter(Losses::holdsReplicas).toList();
        return holders.stream().filter(gone).count() >= Math.min(replicas, holders.size());
    }

    static boolean holdsReplicas(Ring.Member member) {
        return switch (member.state()) {
            case WAITING, JOINING -> false;
            case NORMAL, LEAVING, LOST -> member.tokens() > 0;
        };
    }

    /** A voter that takes no part in a recovery is shut out, so every member must either take part or be gone. */
    private Optional<Step.Action> recovery() {
        Set<UUID> givenUp = Stream.concat(
                        occupants(this::mayGiveUp),
                        lostDatacenters().filter(this::mayShutOut).flatMap(name -> remaining(name).stream()))
                .collect(Collectors.toSet());
        Set<UUID> survivors = observed.members()
                .filter(Losses::holdsReplicas)
                .map(Ring.Member::hostId)
                .filter(hostId -> !givenUp.contains(hostId) && !observed.hasDeparted(hostId))
                .collect(Collectors.toSet());
        List<Answer.Enrolled> answering = observed.informed()
                .filter(node -> survivors.contains(node.hostId()))
                .toList();
        boolean someoneIsGone =
                !givenUp.isEmpty() || observed.members().anyMatch(member -> member.state() == Ring.Member.State.LOST);
        return someoneIsGone && answering.size() == survivors.size()
                ? answering.stream()
                        .filter(node -> survivors.stream().allMatch(node::seesUp))
                        .findFirst()
                        .map(node -> new Step.Recover(node.address()))
                : Optional.empty();
    }

    /** Nodes that never finished joining and whose volumes are gone, as after a wipe that the ledger came too late for. */
    private Stream<UUID> strays() {
        return observed.unseated()
                .filter(member -> !holdsReplicas(member) && !observed.seenUp(member.hostId()))
                .filter(member -> observed.claims(member.datacenter())
                        .filter(claim ->
                                claim.bound() && observed.seat(claim.slot()).isEmpty())
                        .allMatch(claim -> observed.answersEmpty(claim.slot())))
                .map(Ring.Member::hostId);
    }

    private Stream<String> lostDatacenters() {
        return desired.spec().datacenters().stream()
                .filter(Datacenter::declaredLost)
                .map(Datacenter::name);
    }

    private List<UUID> remaining(String datacenter) {
        return observed.members(datacenter)
                .map(Ring.Member::hostId)
                .filter(hostId -> !observed.hasDeparted(hostId))
                .toList();
    }

    /** A datacenter that is only cut off from the others still answers the operator, and so counts as up. */
    private boolean seenUp(String datacenter) {
        return remaining(datacenter).stream().anyMatch(observed::seenUp);
    }

    private boolean mayShutOut(String datacenter) {
        return !seenUp(datacenter)
                && observed.seats(datacenter).allMatch(seat -> seat.hasDeparted() || seat.leavingClaim() == null);
    }

    private Finding finding(String datacenter) {
        if (seenUp(datacenter)) {
            return Reason.DATACENTER_NOT_LOST.because(
                    "Datacenter %s is declared lost, but some of its members are up, so it is left as it is. Take 'lost' back, and remove it from spec.datacenters if it is to go.",
                    datacenter);
        }
        return observed.contactWithQuorum().isPresent()
                ? Reason.PROGRESSING.because("The members of the lost datacenter %s are being removed.", datacenter)
                : Reason.MEMBER_UNREACHABLE.because(
                        "The metadata has no quorum without the lost datacenter %s. It is recovered once every other member is up.",
                        datacenter);
    }
}
