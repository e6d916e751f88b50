package dev.ringfort.operator.cluster;

import dev.ringfort.admin.Enrollment;
import dev.ringfort.admin.Ring;
import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.survey.Answer;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Who founds the cluster, who joins it, and who takes a lost member's place. Two rules hold throughout: a node is in the
 * stored ledger before it is enrolled, and a slot whose node is in the ring is given to another only to replace it.
 */
record Membership(Desired desired, Observed observed) {

    Stream<Step.Action> actions() {
        Optional<Ledger> updated = new Bookkeeping(desired, observed).update();
        if (updated.isPresent()) {
            return Stream.of(new Step.Remember(updated.get()));
        }
        return observed.ledger().stream()
                .flatMap(ledger -> ledger.founded() ? joins(ledger) : founding(ledger).stream());
    }

    /**
     * The first pod to answer may found. After that the intent moves only when its volume is gone and every other is
     * confirmed empty: a founder that is merely silent may have founded already.
     */
    private Optional<Step.Action> founding(Ledger ledger) {
        if (observed.pods().anyMatch(pod -> pod.enrolled().isPresent())) {
            return Optional.empty();
        }
        Optional<Candidate> founder = candidates()
                .filter(candidate -> candidate.claim().uid().equals(ledger.founderClaim()) && isSeated(candidate))
                .findFirst();
        if (founder.isPresent()) {
            return founder.map(candidate -> candidate.enroll(ledger, Enrollment.Mode.FOUND));
        }
        if (ledger.founderClaim() != null && !(observed.confirmedEmpty() && founderIsGone(ledger))) {
            return Optional.empty();
        }
        return candidates()
                .filter(candidate -> desired.wants(candidate.slot()))
                .findFirst()
                .map(first -> new Step.Remember(ledger.withFounder(first.claim().uid(), first.slot(), first.hostId())));
    }

    /** Its claim has been deleted, or its pod answers from it as an empty node. */
    private boolean founderIsGone(Ledger ledger) {
        return observed.claims()
                .filter(claim -> claim.uid().equals(ledger.founderClaim()))
                .allMatch(claim -> !claim.deleting() && observed.answersEmpty(claim.slot()));
    }

    /** Nobody joins before a member serves: only a view of the ring tells a newcomer from a member that was wiped. */
    private Stream<Step.Action> joins(Ledger ledger) {
        if (observed.pods().noneMatch(observed::serves)) {
            return Stream.empty();
        }
        return candidates()
                .filter(candidate -> observed.accountedFor(candidate.slot().datacenter()))
                .flatMap(candidate -> isSeated(candidate)
                        ? Stream.of(candidate.enroll(ledger, Enrollment.Mode.JOIN))
                        : invitation(candidate).map(seat -> new Step.Remember(ledger.with(seat))).stream());
    }

    /** Only a current view tells whether the slot's last node got into the ring, and so who is to be replaced. */
    private Optional<Ledger.Seat> invitation(Candidate candidate) {
        Optional<Ledger.Seat> before = observed.seat(candidate.slot());
        if (before.isEmpty()) {
            return Optional.of(Ledger.Seat.invited(candidate.slot(), candidate.hostId(), null));
        }
        return before.filter(seat ->
                        !seat.hasDeparted() && observed.contactWithQuorum().isPresent())
                .filter(seat -> new Shrinking(desired, observed).needed(seat.slot()))
                .filter(new Losses(desired, observed)::mayGiveUp)
                .map(seat -> Ledger.Seat.invited(
                        seat.slot(),
                        candidate.hostId(),
                        observed.occupant(seat).map(Ring.Member::hostId).orElse(null)));
    }

    /** One that has a seat stays a candidate when the spec no longer wants it, since its enrollment may be under way. */
    private Stream<Candidate> candidates() {
        return observed.pods()
                .filter(pod -> !desired.lost(pod.slot().datacenter()))
                .filter(pod ->
                        desired.wants(pod.slot()) || observed.seat(pod.slot()).isPresent())
                .flatMap(pod -> pod
                        .empty()
                        .flatMap(node -> observed.claim(pod.slot()).map(claim -> new Candidate(pod, node, claim)))
                        .stream())
                .filter(candidate -> !candidate.claim().deleting());
    }

    private boolean isSeated(Candidate candidate) {
        return observed.seat(candidate.slot())
                .filter(seat -> !seat.hasDeparted() && seat.hostId().equals(candidate.hostId()))
                .isPresent();
    }

    /** An empty node that could be enrolled. */
    private record Candidate(NodePod pod, Answer.Empty node, Claim claim) {
        Slot slot() {
            return pod.slot();
        }

        UUID hostId() {
            return node.hostId();
        }

        Step.Action enroll(Ledger ledger, Enrollment.Mode mode) {
            UUID replaces = ledger.seat(slot()).map(Ledger.Seat::replaces).orElse(null);
            return new Step.Enroll(
                    pod.name(),
                    node.address(),
                    new Enrollment(hostId(), ledger.clusterId(), pod.rack(), mode, replaces));
        }
    }
}
