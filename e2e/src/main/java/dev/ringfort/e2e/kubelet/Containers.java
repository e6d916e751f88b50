package dev.ringfort.e2e.kubelet;

import dev.ringfort.e2e.program.Program;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The container runtime. Any thread may use it, but only one for any one pod. */
final class Containers {
    private final KubernetesClient client;
    private final Images images;
    private final Path root;
    private final PodLogs logs;
    private final AtomicInteger starts = new AtomicInteger();

    Containers(KubernetesClient client, Images images, Path root, PodLogs logs) {
        this.client = client;
        this.images = images;
        this.root = root;
        this.logs = logs;
    }

    /** Starts the pod's container at an address that nothing had before, even if this is only a restart. */
    RunningContainer start(Pod pod, int restarts) throws IOException, InterruptedException {
        refuseUnsupported(pod.getSpec());
        int serial = starts.getAndIncrement();
        Program sandboxed = sandboxed(new PodData(client, pod, Addresses.ofPod(serial)));
        return RunningContainer.start(PodNetwork.create(serial), sandboxed, logs.create(pod, restarts));
    }

    void refreshSecrets(Pod pod, RunningContainer container) throws IOException {
        volumes(new PodData(client, pod, container.network().address())).refreshSecrets();
    }

    void discardFiles(Pod pod) {
        Program.of("rm", "-rf", folder(pod).toString()).run();
    }

    private Program sandboxed(PodData data) throws IOException {
        Pod pod = data.pod();
        Container container = pod.getSpec().getContainers().getFirst();
        String hostname =
                Objects.toString(pod.getSpec().getHostname(), pod.getMetadata().getName());
        var identity = Identity.of(pod.getSpec());
        var environment = Environment.of(container, data);
        var sandbox = new Sandbox(hostname, folder(pod).resolve("files"));

        images.unpack(container.getImage(), sandbox);
        sandbox.show("/etc/hosts", "127.0.0.1 localhost\n%s %s\n".formatted(data.address(), hostname));
        sandbox.show("/etc/resolv.conf", ClusterDns.resolvConf(pod.getMetadata().getNamespace()));
        ControlGroup.show(container.getResources().getLimits(), sandbox);
        volumes(data).mount(container.getVolumeMounts(), sandbox);
        var security = container.getSecurityContext();
        if (security != null && Boolean.TRUE.equals(security.getReadOnlyRootFilesystem())) {
            sandbox.makeRootReadOnly();
        }
        sandbox.setEnvironment(Images.environment(hostname));
        sandbox.setEnvironment(environment.variables());
        List<String> command = Stream.concat(container.getCommand().stream(), container.getArgs().stream())
                .map(environment::expand)
                .toList();
        return sandbox.running(Objects.toString(container.getWorkingDir(), "/"), identity, command);
    }

    private static void refuseUnsupported(PodSpec spec) {
        Container container = spec.getContainers().getFirst();
        if (spec.getContainers().size() + spec.getInitContainers().size() > 1) {
            throw CannotStart.unsupported("more than one container in a pod");
        }
        if (container.getCommand().isEmpty()) {
            throw CannotStart.unsupported("an image's entrypoint: give the command");
        }
        if (container.getLifecycle() != null) {
            throw CannotStart.unsupported("lifecycle hooks");
        }
        Probes.refuseUnsupported(container);
    }

    private Volumes volumes(PodData data) {
        return new Volumes(
                data, Identity.of(data.pod().getSpec()), folder(data.pod()).resolve("volumes"));
    }

    private Path folder(Pod pod) {
        return root.resolve(pod.getMetadata().getUid());
    }
}
