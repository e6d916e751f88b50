package dev.ringfort.operator.cluster;

import dev.ringfort.admin.Throughput;
import dev.ringfort.operator.resource.NodeConfig;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives running nodes the spec's limit for streaming while data moves, since the restart that would do so waits for the move. */
record Throttling(Desired desired, Observed observed) {

    Stream<Step.Action> actions() {
        return Optional.ofNullable(desired.spec().config())
                .map(NodeConfig::streamThroughput)
                .map(limit -> new Throughput(limit.getNumericalAmount().longValue()))
                .stream()
                .flatMap(limit -> observed.pods().flatMap(pod -> throttle(pod, limit).stream()));
    }

    private Optional<Step.Action> throttle(NodePod pod, Throughput limit) {
        return observed.seated(pod)
                .filter(node -> node.throughput() != null && !limit.equals(node.throughput()))
                .map(node -> new Step.Throttle(pod.name(), node.address(), limit));
    }
}
