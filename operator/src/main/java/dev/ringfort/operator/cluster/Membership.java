package dev.ringfort.operator.cluster;

import dev.ringfort.admin.Enrollment;
import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.survey.Answer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Who founds the cluster and who joins it. Two rules hold throughout: a node is in the stored ledger before it is
 * enrolled, and a slot whose node has been in the ring is never given to another.
 */
record Membership(Desired desired, Observed observed) {

    Stream<Step.Action> actions() {
        if (observed.ledger().isEmpty()) {
            return firstLedger().<Step.Action>map(Step.Remember::new).stream();
        }
        Ledger ledger = observed.ledger().orElseThrow();
        Ledger updated = withWhatIsSeen(ledger);
        if (!updated.equals(ledger)) {
            return Stream.of(new Step.Remember(updated));
        }
        return ledger.founded() ? joins(ledger) : founding(ledger).stream();
    }

    /** Volumes may be there without a Secret. They decide: their cluster's id is taken over, unless all are empty. */
    private Optional<Ledger> firstLedger() {
        if (observed.confirmedEmpty()) {
            return Optional.of(Ledger.blank(desired.freshId()));
        }
        List<UUID> ids = observed.pods()
                .flatMap(pod -> pod.enrolled().stream())
                .map(Answer.Enrolled::clusterId)
                .distinct()
                .toList();
        return ids.size() == 1 ? Optional.of(withWhatIsSeen(Ledger.blank(ids.getFirst()))) : Optional.empty();
    }

    /** Notes the nodes that have appeared in the ring, and seats those of this cluster that the ledger has missed. */
    private Ledger withWhatIsSeen(Ledger stored) {
        Ledger ledger = stored;
        for (Ledger.Seat seat : stored.seats()) {
            if (!seat.joined() && observed.member(seat.hostId()).isPresent()) {
                ledger = ledger.with(new Ledger.Seat(seat.slot(), seat.hostId(), true));
            }
        }
        for (NodePod pod : observed.pods().toList()) {
            if (observed.seat(pod.slot()).isEmpty()
                    && pod.answer() instanceof Answer.Enrolled node
                    && node.clusterId().equals(ledger.clusterId())
                    && ledger.seatOf(node.hostId()).isEmpty()) {
                ledger = ledger.with(new Ledger.Seat(pod.slot(), node.hostId(), true));
            }
        }
        return ledger;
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
                .findFirst()
                .map(first -> new Step.Remember(ledger.withFounder(first.claim().uid(), first.slot(), first.hostId())));
    }

    /** Its claim has been deleted, or its pod answers from it as an empty node. */
    private boolean founderIsGone(Ledger ledger) {
        return observed.claims()
                .filter(claim -> claim.uid().equals(ledger.founderClaim()))
                .allMatch(claim -> !claim.deleting()
                        && observed.pod(claim.slot()).flatMap(NodePod::empty).isPresent());
    }

    /** Nobody joins before a member serves: only a view of the ring tells a newcomer from a member that was wiped. */
    private Stream<Step.Action> joins(Ledger ledger) {
        if (observed.pods().noneMatch(observed::serves)) {
            return Stream.empty();
        }
        return candidates()
                .filter(candidate ->
                        observed.seat(candidate.slot()).filter(observed::lost).isEmpty())
                .filter(candidate -> observed.accountedFor(candidate.slot().datacenter()))
                .map(candidate -> isSeated(candidate)
                        ? candidate.enroll(ledger, Enrollment.Mode.JOIN)
                        : new Step.Remember(ledger.with(new Ledger.Seat(candidate.slot(), candidate.hostId(), false))));
    }

    /** One that has a seat stays a candidate when the spec no longer wants it, since its enrollment may be under way. */
    private Stream<Candidate> candidates() {
        return observed.pods()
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
                .filter(seat -> seat.hostId().equals(candidate.hostId()))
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
            return new Step.Enroll(
                    pod.name(), node.address(), new Enrollment(hostId(), ledger.clusterId(), pod.rack(), mode));
        }
    }
}
