package dev.ringfort.operator.cluster;

import dev.ringfort.admin.NodeInfo;
import dev.ringfort.admin.Ports;
import dev.ringfort.admin.Ring;
import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.Storage;
import dev.ringfort.operator.survey.Answer;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Says all that keeps a cluster from being ready. It decides nothing. */
record Diagnosis(Desired desired, Observed observed) {

    List<Finding> findings() {
        if (observed.seats().anyMatch(observed::lost) && observed.confirmedEmpty()) {
            return List.of(Reason.DATA_LOST.because(
                    "The cluster was founded, but now every volume is empty. Restore the volumes, or delete Secret %s to begin a new, empty cluster.",
                    desired.names().secret()));
        }
        var provisioning = new Provisioning(desired, observed);
        Stream<Slot> slots = Stream.concat(desired.slots(), observed.seats().map(Ledger.Seat::slot))
                .distinct();
        return Stream.of(
                        provisioning.datacenters().flatMap(datacenter -> refusals(provisioning, datacenter)),
                        observed.strangers().map(Diagnosis::stranger),
                        slots.flatMap(slot -> finding(slot).stream()),
                        restarts(provisioning).stream())
                .flatMap(Function.identity())
                .toList();
    }

    private Stream<Finding> refusals(Provisioning provisioning, String datacenter) {
        Stream.Builder<Finding> refusals = Stream.builder();
        int wanted = desired.nodes(datacenter);
        int occupied = provisioning.occupied(datacenter);
        if (wanted == 0 && occupied > 0) {
            refusals.add(Reason.DATACENTER_REMOVAL_REFUSED.because(
                    "Datacenter %s has members, and removing one is not supported, so it keeps running. Put it back in spec.datacenters with nodes: %d.",
                    datacenter, occupied));
        } else if (wanted < occupied) {
            refusals.add(Reason.SHRINK_REFUSED.because(
                    "Datacenter %s cannot shrink to %d, since taking members out of the ring is not supported. Set its nodes back to %d.",
                    datacenter, wanted, occupied));
        }
        Storage inUse = provisioning.storageInUse(datacenter);
        Storage asked = provisioning.storageWanted(datacenter);
        if (wanted > 0 && !inUse.sameAs(asked)) {
            refusals.add(Reason.STORAGE_CHANGE_REFUSED.because(
                    "Datacenter %s has volumes of %s, and changing them to %s is not supported. Set its storage back.",
                    datacenter, inUse.describe(), asked.describe()));
        }
        return refusals.build();
    }

    private static Finding stranger(Ring.Member member) {
        return Reason.UNKNOWN_MEMBER.because(
                "Member %s of datacenter %s is in the ring but in no pod that answers. No pod joins there until it is back, since an empty one may have been its own.",
                member.hostId(), member.datacenter());
    }

    private Optional<Finding> finding(Slot slot) {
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
                .map(seat -> Reason.MEMBER_LOST.because(
                        "Pod %s has an empty volume, but was member %s. Replacing a member is not supported, so the pod stays out of the ring. Restore its volume.",
                        pod.name(), seat.hostId()))
                .orElseGet(() -> observed.ledger().isPresent()
                        ? Reason.NODE_STARTING.because("Pod %s waits to be enrolled.", pod.name())
                        : Reason.NODE_STARTING.because(
                                "Pod %s waits until every volume is known to be empty or one tells the cluster's id, since Secret %s is missing.",
                                pod.name(), desired.names().secret()));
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
        if (node.state() == NodeInfo.State.JOINING) {
            return Optional.of(Reason.NODE_JOINING.because("Pod %s is joining the ring.", pod.name()));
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

    private Optional<Finding> restarts(Provisioning provisioning) {
        long outdated = observed.pods()
                .filter(new Restarts(provisioning, observed)::outdated)
                .count();
        return outdated == 0
                ? Optional.empty()
                : Optional.of(Reason.RESTARTING.because(
                        "Pods with the old settings: %d. They restart one at a time, while every member is up.",
                        outdated));
    }
}
