package dev.ringfort.e2e.kubernetes;

import dev.ringfort.e2e.program.Program;
import io.fabric8.kubernetes.api.model.Pod;

/** A pod's process as the root user of its node sees it. Commands that start with {@code onNode} run there. */
record PodProcess(Program onNode, String pid) {

    static PodProcess of(Pod pod) {
        String[] id = pod.getStatus()
                .getContainerStatuses()
                .getFirst()
                .getContainerID()
                .split("://", 2);
        return switch (id[0]) {
            case "process" -> new PodProcess(Program.of(), id[1]);
            case "containerd" -> onKind(pod.getSpec().getNodeName(), id[1]);
            default -> throw new IllegalStateException("neither target runs containers with " + id[0]);
        };
    }

    private static PodProcess onKind(String node, String container) {
        Program onNode = Program.of("docker", "exec", "--interactive", node);
        String output = onNode.with(
                        "crictl", "inspect", "--output", "go-template", "--template", "{{.info.pid}}", container)
                .run();
        // Any warning of crictl's comes first.
        return new PodProcess(onNode, output.lines().toList().getLast());
    }

    void sigkill() {
        onNode.with("sh", "-c", "kill -KILL \"$0\"", pid).run();
    }

    /** Gives commands to nftables inside the pod's network. */
    void filterPackets(String commands) {
        onNode.with("nsenter", "--net", "--target", pid, "nft", "-f", "-")
                .reading(commands)
                .run();
    }
}
