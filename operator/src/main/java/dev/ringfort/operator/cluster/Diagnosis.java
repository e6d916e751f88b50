package dev.ringfort.operator.cluster;

import dev.ringfort.admin.NodeInfo;
import dev.ringfort.admin.Ports;
import dev.ringfort.admin.Ring;
import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.survey.Answer;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Says all that keeps a cluster from being ready. It decides nothing. */
record Diagnosis(Desired desired, Observed observed) {

    List<Finding> findings() {
        if (desired.cluster().isMarkedForDeletion()) {
            return List.of();
        }
        if (desired.spec().asksForPause()) {
            return List.of(paused());
        }
        if (observed.ledger().filter(Ledger::founded).isPresent()
                && observed.pods().anyMatch(pod -> pod.empty().isPresent())
                && observed.claims().noneMatch(this::mayHoldData)) {
            return List.of(Reason.DATA_LOST.because(
                    "The cluster was founded, but now no volume has its data. Restore the volumes, or delete them and Secret %s to begin a new, empty cluster.",
                    desired.names().secret()));
        }
        Stream<Slot> slots = Stream.of(
                        desired.slots(),
                        observed.seats().map(Ledger.Seat::slot),
                        observed.pods().map(NodePod::slot))
                .flatMap(Function.identity())
                .filter(slot -> !desired.lost(slot.datacenter()))
                .distinct();
        return Stream.of(
                        new Losses(desired, observed).findings(),
                        new Shrinking(desired, observed).findings(),
                        new Volumes(desired, observed).findings(),
                        observed.strangers().map(Diagnosis::stranger),
                        slots.flatMap(slot -> finding(slot).stream()),
                        move().stream(),
                        new Grouping(desired, observed).findings(),
                        new Restarts(new Provisioning(desired, observed), observed).findings(),
                        observed.workloads().filter(Workload::deleting).map(Diagnosis::deleting))
                .flatMap(Function.identity())
                .toList();
    }

    /** A node that has yet to join, or has left, has nothing that it could serve. */
    private boolean mayHoldData(Claim claim) {
        boolean answers = observed.pod(claim.slot()).flatMap(observed::seated).isPresent();
        return !observed.holdsNothing(claim)
                && observed.seat(claim.slot())
                        .filter(seat -> seat.hasDeparted() || (answers && hasNoReplicas(seat)))
                        .isEmpty();
    }

    private boolean hasNoReplicas(Ledger.Seat seat) {
        return observed.member(seat.hostId())
                .map(member -> !Losses.holdsReplicas(member))
                .orElse(seat.standing() == Ledger.Standing.INVITED);
    }

    private Finding paused() {
        long left = observed.pods().count();
        return left == 0
                ? Reason.PAUSED.because(
                        "The cluster is paused, and keeps its volumes. Set spec.paused to false to resume.")
                : Reason.PROGRESSING.because("The cluster is pausing. Pods that have yet to stop: %d.", left);
    }

    /** A change of replication alone is its Keyspace's news. */
    private Optional<Finding> move() {
        return observed.move()
                .filter(move -> move.keyspaces().isEmpty())
                .map(Finding::moving)
                .or(() -> observed.members()
                        .filter(member -> member.state() == Ring.Member.State.LOST)
                        .findFirst()
                        .map(member -> Reason.DATA_MOVING.because(
                                "The data of the lost member %s has yet to be made good.", member.hostId())));
    }

    private static Finding deleting(Workload workload) {
        return Reason.PROGRESSING.because("The StatefulSet of datacenter %s is being deleted.", workload.datacenter());
    }

    private static Finding stranger(Ring.Member member) {
        return Reason.UNKNOWN_MEMBER.because(
                "Member %s of datacenter %s is in the ring but in no pod that answers. No pod joins there until it is back, since an empty one may have been its own. If it is gone for good, run 'ringfort admin removenode' with its id.",
                member.hostId(), member.datacenter());
    }

    private Optional<Finding> departed(Ledger.Seat seat) {
        String claim = desired.names().claim(seat.slot());
        if (seat.leavingClaim() != null) {
            return Optional.of(Reason.NODE_LEAVING.because(
                    "Member %s has left, and its claim %s is being deleted.", seat.hostId(), claim));
        }
        return Optional.of(Reason.RETIRED_VOLUME.because(
                        "Claim %s holds member %s, which was declared lost and can never return. Delete the claim, and a new node takes its place.",
                        claim, seat.hostId()))
                .filter(_ -> desired.wants(seat.slot()));
    }

    private Optional<Finding> finding(Slot slot) {
        Optional<Ledger.Seat> seat = observed.seat(slot);
        if (seat.filter(Ledger.Seat::hasDeparted).isPresent()) {
            return seat.flatMap(this::departed);
        }
        Optional<NodePod> found = observed.pod(slot);
        if (found.isEmpty()) {
            return Optional.of(Reason.POD_PENDING.because(
                            "Pod %s has not been created yet.", desired.names().pod(slot)))
                    // Pods are made in order: those after the first missing one are not news.
                    .filter(finding -> slot.ordinal() == 0
                            || observed.pod(new Slot(slot.datacenter(), slot.ordinal() - 1))
                                    .isPresent());
        }
        NodePod pod = found.get();
        if (seat.isEmpty() && !desired.wants(slot) && pod.enrolled().isEmpty()) {
            return Optional.of(Reason.PROGRESSING.because("Pod %s is no longer wanted.", pod.name()));
        }
        return switch (pod.answer()) {
            case Answer.Silent _ -> Optional.of(silent(pod));
            case Answer.Empty _ -> Optional.of(empty(pod));
            case Answer.Enrolled node -> foreign(pod, node).or(() -> enrolled(pod, node));
        };
    }

    private static Finding silent(NodePod pod) {
        return switch (pod.phase()) {
            case UNSCHEDULED ->
                Reason.POD_PENDING.because(
                        "Pod %s is not scheduled%s",
                        pod.name(), pod.trouble().isEmpty() ? " yet." : ": " + pod.trouble());
            case FAILING ->
                Reason.POD_FAILING.because(
                        "Pod %s does not start (%s); see its events and its log.", pod.name(), pod.trouble());
            case TERMINATING -> Reason.RESTARTING.because("Pod %s is stopping.", pod.name());
            case STARTING -> Reason.NODE_STARTING.because("Pod %s does not answer yet.", pod.name());
            case READY ->
                Reason.MEMBER_UNREACHABLE.because(
                        "Pod %s does not answer the operator on port %d.", pod.name(), Ports.ADMIN);
        };
    }

    private Finding empty(NodePod pod) {
        return observed.seat(pod.slot())
                .filter(observed::lost)
                .map(seat -> wiped(pod, seat))
                .orElseGet(() -> observed.ledger().isPresent()
                        ? Reason.NODE_STARTING.because("Pod %s waits to be enrolled.", pod.name())
                        : Reason.NODE_STARTING.because(
                                "Pod %s waits until every volume is known to be empty or one tells the cluster's id, since Secret %s is missing.",
                                pod.name(), desired.names().secret()));
    }

    private Finding wiped(NodePod pod, Ledger.Seat seat) {
        return observed.occupant(seat)
                .flatMap(new Losses(desired, observed)::endangeredBy)
                .map(keyspace -> Reason.MEMBER_LOST.because(
                        "Pod %s has an empty volume, and keyspace %s may have no other copy of some of its rows. Restore the volume, or accept the loss: drop the keyspace, or run 'ringfort admin removenode --force %s'.",
                        pod.name(), keyspace.keyspace(), seat.hostId()))
                .orElseGet(() -> Reason.NODE_STARTING.because(
                        "Pod %s has an empty volume. Member %s is given up once the others see it down and have a quorum.",
                        pod.name(), seat.hostId()));
    }

    private Optional<Finding> foreign(NodePod pod, Answer.Enrolled node) {
        boolean ours = observed.ledger()
                .map(ledger -> ledger.clusterId().equals(node.clusterId())
                        && ledger.seatOf(node.hostId()).equals(ledger.seat(pod.slot())))
                .orElseGet(() -> observed.pods()
                        .flatMap(other -> other.enrolled().stream())
                        .allMatch(other -> other.clusterId().equals(node.clusterId())));
        return ours
                ? Optional.empty()
                : Optional.of(Reason.FOREIGN_VOLUME.because(
                        "Pod %s runs node %s of cluster %s, which Secret %s does not have there. Give the pod its own volume back.",
                        pod.name(),
                        node.hostId(),
                        node.clusterId(),
                        desired.names().secret()));
    }

    private Optional<Finding> enrolled(NodePod pod, Answer.Enrolled node) {
        if (observed.hasDeparted(node.hostId())) {
            return Optional.of(Reason.NODE_LEAVING.because("Pod %s has left the ring.", pod.name()));
        }
        if (node.state() == NodeInfo.State.JOINING) {
            return Optional.of(Reason.NODE_JOINING.because("Pod %s is joining the ring.", pod.name()));
        }
        if (observed.seat(pod.slot())
                .filter(seat -> observed.is(seat, Ring.Member.State.LEAVING))
                .isPresent()) {
            return Optional.of(Reason.NODE_LEAVING.because("Pod %s is handing its data over.", pod.name()));
        }
        if (!observed.serves(pod)) {
            return Optional.of(Reason.NODE_STARTING.because("Pod %s is starting.", pod.name()));
        }
        // A member that does not serve has a finding of its own.
        return observed.unseenBy(pod).stream()
                .flatMap(slot -> observed.pod(slot).filter(observed::serves).stream())
                .findFirst()
                .map(other ->
                        Reason.MEMBER_UNREACHABLE.because("Pod %s does not see pod %s up.", pod.name(), other.name()));
    }
}
