package dev.ringfort.operator.cluster;

import dev.ringfort.operator.manifest.PodSettings;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.survey.Answer;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A pod, with what its node answered.
 *
 * @param settings the fingerprint of the settings that it was made from
 * @param rack the rack that its node gets if it is enrolled now
 * @param trouble what Kubernetes says keeps it from running, or nothing
 */
record NodePod(
        Slot slot,
        String name,
        String uid,
        String image,
        String settings,
        Phase phase,
        String trouble,
        String rack,
        Answer answer) {

    enum Phase {
        UNSCHEDULED,
        STARTING,
        FAILING,
        READY,
        TERMINATING
    }

    static NodePod of(Slot slot, Pod pod, String rack, Answer answer) {
        Optional<String> failure = failure(pod);
        Phase phase;
        if (pod.isMarkedForDeletion()) {
            phase = Phase.TERMINATING;
        } else if (pod.getSpec().getNodeName() == null) {
            phase = Phase.UNSCHEDULED;
        } else if (condition(pod, "Ready")
                .filter(ready -> ready.getStatus().equals("True"))
                .isPresent()) {
            phase = Phase.READY;
        } else {
            phase = failure.isPresent() ? Phase.FAILING : Phase.STARTING;
        }
        String trouble = failure.or(() -> condition(pod, "PodScheduled").map(PodCondition::getMessage))
                .orElse("");
        ObjectMeta metadata = pod.getMetadata();
        return new NodePod(
                slot,
                metadata.getName(),
                metadata.getUid(),
                pod.getSpec().getContainers().getFirst().getImage(),
                PodSettings.fingerprintOf(metadata),
                phase,
                trouble,
                rack,
                answer);
    }

    Optional<Answer.Empty> empty() {
        return answer instanceof Answer.Empty empty ? Optional.of(empty) : Optional.empty();
    }

    Optional<Answer.Enrolled> enrolled() {
        return answer instanceof Answer.Enrolled enrolled ? Optional.of(enrolled) : Optional.empty();
    }

    /** Takes the kubelet's word too, since the operator alone may be cut off from a node that serves. */
    boolean down() {
        return answer instanceof Answer.Silent && phase != Phase.READY;
    }

    private static Optional<PodCondition> condition(Pod pod, String type) {
        return pod.getStatus().getConditions().stream()
                .filter(condition -> condition.getType().equals(type))
                .findFirst();
    }

    /** Only the reason, such as ImagePullBackOff: the message beside it changes with every retry. */
    private static Optional<String> failure(Pod pod) {
        return pod.getStatus().getContainerStatuses().stream()
                .flatMap(container -> Stream.ofNullable(container.getState()))
                .flatMap(state -> Stream.ofNullable(state.getWaiting()))
                .flatMap(waiting -> Stream.ofNullable(waiting.getReason()))
                .filter(reason -> !reason.equals("ContainerCreating") && !reason.equals("PodInitializing"))
                .findFirst();
    }
}
