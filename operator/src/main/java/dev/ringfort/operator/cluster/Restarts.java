package dev.ringfort.operator.cluster;

import dev.ringfort.admin.NodeInfo;
import dev.ringfort.admin.Ring;
import dev.ringfort.operator.ledger.Ledger.Seat;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.survey.Answer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Brings pods to their StatefulSet's settings, and off claims that have been deleted. Bad settings cost one member at
 * most, and better ones bring it back.
 */
record Restarts(Provisioning provisioning, Observed observed) {

    Stream<Step.Action> actions() {
        List<NodePod> due = observed.pods()
                .filter(pod -> cause(pod).isPresent() && wouldReturnAsWanted(pod))
                .toList();
        if (due.isEmpty()) {
            return Stream.empty();
        }
        boolean mayTryOnDownMember = members().noneMatch(this::downWithNewSettings);
        boolean mayStopServingMember = ringIsWhole();
        // One member only, even as a fallback: a deletion that seemed to fail may have gone through.
        Stream<NodePod> member = due.stream()
                .filter(pod -> !isNoMember(pod) && !holdsLastCopy(pod))
                .filter(pod -> outOfService(pod)
                        ? mayTryOnDownMember || claimDeleted(pod) || suspect(pod)
                        : mayStopServingMember)
                .limit(1);
        return Stream.concat(due.stream().filter(this::isNoMember), member)
                .map(pod -> new Step.Restart(pod.name(), pod.uid(), cause(pod).orElseThrow()));
    }

    Stream<Finding> findings() {
        long due = observed.pods().filter(pod -> cause(pod).isPresent()).count();
        Finding restarting = Reason.RESTARTING.because(
                "Pods that have yet to restart: %d. They do so one at a time, while every member is up and no data moves.",
                due);
        return Stream.concat(
                observed.pods()
                        .filter(pod -> observed.keyspacesKnown() && claimDeleted(pod) && holdsLastCopy(pod))
                        .map(pod -> Reason.MEMBER_LOST.because(
                                "The claim of pod %s has been deleted, and its volume goes when the pod stops. It may have the only copy of some rows: raise the keyspaces' replication first.",
                                pod.name())),
                Stream.of(restarting).filter(_ -> due > 0));
    }

    boolean outdated(NodePod pod) {
        return pod.phase() != NodePod.Phase.TERMINATING
                && observed.workload(pod.slot().datacenter())
                        .filter(workload -> !workload.settings().equals(pod.settings()))
                        .isPresent();
    }

    private Optional<Step.Restart.Cause> cause(NodePod pod) {
        if (provisioning.desired().lost(pod.slot().datacenter())) {
            return Optional.empty();
        }
        return claimDeleted(pod)
                ? Optional.of(Step.Restart.Cause.CLAIM_DELETED)
                : Optional.of(Step.Restart.Cause.NEW_SETTINGS).filter(_ -> outdated(pod));
    }

    /** Kubernetes keeps a deleted claim until its pod stops, and a pod whose claim is gone may wait for ever. */
    private boolean claimDeleted(NodePod pod) {
        return pod.phase() != NodePod.Phase.TERMINATING
                && observed.claim(pod.slot()).map(Claim::deleting).orElse(pod.phase() == NodePod.Phase.UNSCHEDULED);
    }

    /** Stopping a pod whose claim has been deleted is what destroys the volume. */
    private boolean holdsLastCopy(NodePod pod) {
        var losses = new Losses(provisioning.desired(), observed);
        return observed.claim(pod.slot()).filter(Claim::deleting).isPresent()
                && !isNoMember(pod)
                && observed.seat(pod.slot())
                        .flatMap(observed::occupant)
                        .filter(losses::expendable)
                        .isEmpty();
    }

    private boolean wouldReturnAsWanted(NodePod pod) {
        return observed.workload(pod.slot().datacenter())
                .filter(workload -> !workload.deleting() && pod.slot().ordinal() < workload.replicas())
                .filter(provisioning::upToDate)
                .filter(Workload::seenByController)
                .isPresent();
    }

    private boolean isNoMember(NodePod pod) {
        Optional<Seat> seat = observed.seat(pod.slot());
        return pod.empty().isPresent()
                || seat.filter(Seat::hasDeparted).isPresent()
                || (pod.down()
                        && seat.filter(found -> !observed.volumeGone(found)).isEmpty());
    }

    /** Whether the ring does without it already, though it may answer: it hangs in its start, is drained or is cut off. */
    private boolean outOfService(NodePod pod) {
        return pod.down()
                || observed.seated(pod)
                        .filter(node -> idle(node) || cutOff(node))
                        .isPresent();
    }

    /** A member that leaves is drained too, and still has its hints to hand over. */
    private boolean idle(Answer.Enrolled node) {
        return node.state() == NodeInfo.State.STARTING
                || (node.state() == NodeInfo.State.DRAINED
                        && observed.member(node.hostId())
                                .filter(member -> member.state() == Ring.Member.State.NORMAL)
                                .isPresent());
    }

    /** It takes two that see each other to tell, since a lone witness may be the one that is cut off. */
    private boolean cutOff(Answer.Enrolled node) {
        List<Answer.Enrolled> others = observed.informed()
                .filter(other -> !other.hostId().equals(node.hostId()))
                .toList();
        boolean together = others.stream()
                .anyMatch(one -> others.stream()
                        .anyMatch(two -> !one.hostId().equals(two.hostId()) && one.seesUp(two.hostId())));
        return together && others.stream().noneMatch(other -> other.seesUp(node.hostId()));
    }

    /** No pod is in service with its settings, so they may be what keeps it down, whoever else is down too. */
    private boolean suspect(NodePod pod) {
        return observed.pods()
                .filter(other -> other.settings().equals(pod.settings()))
                .noneMatch(other -> observed.serves(other) && !outOfService(other));
    }

    private boolean downWithNewSettings(Seat seat) {
        return !provisioning.desired().lost(seat.slot().datacenter())
                && observed.pod(seat.slot())
                        .map(pod -> outOfService(pod) && !outdated(pod))
                        .orElse(true);
    }

    /** Every member serves and sees every other one up, so quorums hold with one fewer. */
    private boolean ringIsWhole() {
        return observed.ringIsStill()
                && observed.strangers().findAny().isEmpty()
                && members()
                        .allMatch(seat -> observed.pod(seat.slot())
                                .filter(observed::serves)
                                .filter(pod -> observed.unseenBy(pod).isEmpty())
                                .isPresent());
    }

    private Stream<Seat> members() {
        return observed.seats().filter(seat -> !seat.hasDeparted());
    }
}
