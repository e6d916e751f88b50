package dev.ringfort.e2e.kubelet;

import static java.util.Objects.requireNonNullElseGet;

import dev.ringfort.e2e.program.Program;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.SecurityContext;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whom a container runs as. It never has a capability. */
record Identity(long user, long group, @Nullable Long volumeGroup) {
    /** Stands for the image's own user and group, which in Ringfort's images are not root. */
    private static final long OF_IMAGE = 65532;

    static Identity of(PodSpec spec) {
        var pod = requireNonNullElseGet(spec.getSecurityContext(), PodSecurityContext::new);
        var own = requireNonNullElseGet(spec.getContainers().getFirst().getSecurityContext(), SecurityContext::new);
        return new Identity(
                firstGiven(own.getRunAsUser(), pod.getRunAsUser()),
                firstGiven(own.getRunAsGroup(), pod.getRunAsGroup()),
                pod.getFsGroup());
    }

    /** The start of a command line whose rest runs as this identity. */
    Program assume() {
        String groups = Stream.of(group, volumeGroup)
                .filter(Objects::nonNull)
                .map(String::valueOf)
                .collect(Collectors.joining(","));
        return Program.of("setpriv", "--reuid=" + user, "--regid=" + group, "--groups=" + groups)
                .with("--no-new-privs", "--inh-caps=-all", "--bounding-set=-all", "--");
    }

    private static long firstGiven(@Nullable Long ofContainer, @Nullable Long ofPod) {
        return Objects.requireNonNullElse(ofContainer, Objects.requireNonNullElse(ofPod, OF_IMAGE));
    }
}
