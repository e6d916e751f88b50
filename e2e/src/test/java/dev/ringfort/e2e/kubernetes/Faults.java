package dev.ringfort.e2e.kubernetes;

import static dev.ringfort.e2e.kubernetes.Patience.await;
import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;

/** What goes wrong in a real cluster, done to pods from outside and without their help. */
record Faults(KubernetesClient client) {

    /** Cordons every node, so that a pod which is stopped or killed stays down: its replacement has nowhere to run. */
    void holdReplacements() {
        setUnschedulable(true);
    }

    void releaseReplacements() {
        setUnschedulable(false);
    }

    /** Returns once the operator has that many pods. */
    void scaleOperator(int replicas) {
        client.apps()
                .deployments()
                .inNamespace(Scenario.OPERATOR_NAMESPACE)
                .withName("ringfort-operator")
                .scale(replicas);
        await("the operator has " + replicas + " pods")
                .until(() -> client.pods()
                                .inNamespace(Scenario.OPERATOR_NAMESPACE)
                                .list()
                                .getItems()
                                .size()
                        == replicas);
    }

    /** Deletes the pod as {@code kubectl delete} does, with SIGTERM, and returns once it is gone. */
    void stop(Pod pod) {
        client.resource(pod).delete();
        awaitGone(pod);
    }

    /** Sends SIGKILL to all the processes first, and then deletes their pods so that they lose their addresses. */
    void kill(List<Pod> pods) {
        pods.stream().map(PodProcess::of).toList().parallelStream().forEach(PodProcess::sigkill);
        pods.forEach(pod -> client.resource(pod).withGracePeriod(0).delete());
        pods.forEach(this::awaitGone);
    }

    /** The machine dies and takes its disk along, and someone deletes the claim that is left of it. */
    void loseVolume(Pod pod) {
        client.persistentVolumeClaims()
                .inNamespace(pod.getMetadata().getNamespace())
                .withName("data-" + pod.getMetadata().getName())
                .delete();
        kill(List.of(pod));
    }

    /** Silently drops every packet between the two groups. Clients, probes and the operator still reach both. */
    void partition(List<Pod> left, List<Pod> right) {
        deafen(left, right);
        deafen(right, left);
    }

    void heal(List<Pod> pods) {
        pods.forEach(pod -> PodProcess.of(pod).filterPackets("delete table ip partition\n"));
    }

    private static void deafen(List<Pod> listeners, List<Pod> speakers) {
        String addresses =
                speakers.stream().map(pod -> pod.getStatus().getPodIP()).collect(joining(", "));
        listeners.forEach(pod -> PodProcess.of(pod).filterPackets("""
                table ip partition {
                  chain input { type filter hook input priority 0; ip saddr { %s } drop; }
                }
                """.formatted(addresses)));
    }

    private void awaitGone(Pod pod) {
        await(pod.getMetadata().getName() + " is gone").until(() -> {
            Pod current = client.resource(pod).get();
            return current == null
                    || !current.getMetadata().getUid().equals(pod.getMetadata().getUid());
        });
    }

    private void setUnschedulable(boolean unschedulable) {
        String patch = "{\"spec\": {\"unschedulable\": %b}}".formatted(unschedulable);
        for (Node node : client.nodes().list().getItems()) {
            client.nodes().withName(node.getMetadata().getName()).patch(PatchContext.of(PatchType.JSON_MERGE), patch);
        }
    }
}
