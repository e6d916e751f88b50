package dev.ringfort.operator.cluster;

import dev.ringfort.operator.ledger.Ledger;
import java.util.List;
import java.util.stream.Stream;

/** Brings pods to their StatefulSet's settings. Bad settings cost one member at most, and better ones bring it back. */
record Restarts(Provisioning provisioning, Observed observed) {

    Stream<Step.Action> actions() {
        List<NodePod> outdated = observed.pods()
                .filter(pod -> outdated(pod) && wouldReturnAsWanted(pod))
                .toList();
        if (outdated.isEmpty()) {
            return Stream.empty();
        }
        boolean mayTryOnDownMember = observed.seats().noneMatch(this::downWithNewSettings);
        boolean mayStopServingMember = ringIsWhole();
        // One member only, even as a fallback: a deletion that seemed to fail may have gone through.
        Stream<NodePod> member = outdated.stream()
                .filter(pod -> !isNoMember(pod) && (pod.down() ? mayTryOnDownMember : mayStopServingMember))
                .limit(1);
        return Stream.concat(outdated.stream().filter(this::isNoMember), member)
                .map(pod -> new Step.Restart(pod.name(), pod.uid()));
    }

    boolean outdated(NodePod pod) {
        return pod.phase() != NodePod.Phase.TERMINATING
                && observed.workload(pod.slot().datacenter())
                        .filter(workload -> !workload.settings().equals(pod.settings()))
                        .isPresent();
    }

    private boolean wouldReturnAsWanted(NodePod pod) {
        return observed.workload(pod.slot().datacenter())
                .filter(provisioning::upToDate)
                .filter(Workload::seenByController)
                .isPresent();
    }

    private boolean isNoMember(NodePod pod) {
        return pod.empty().isPresent()
                || (pod.down() && observed.seat(pod.slot()).isEmpty());
    }

    private boolean downWithNewSettings(Ledger.Seat seat) {
        return observed.pod(seat.slot())
                .map(pod -> pod.down() && !outdated(pod))
                .orElse(true);
    }

    /** Every member serves and sees every other one up, so quorums hold with one fewer. */
    private boolean ringIsWhole() {
        return observed.ringKnown()
                && observed.strangers().findAny().isEmpty()
                && observed.seats()
                        .allMatch(seat -> observed.pod(seat.slot())
                                .filter(observed::serves)
                                .filter(pod -> observed.unseenBy(pod).isEmpty())
                                .isPresent());
    }
}
