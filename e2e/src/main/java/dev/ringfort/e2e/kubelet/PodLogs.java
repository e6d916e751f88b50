package dev.ringfort.e2e.kubelet;

import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where the output of containers goes: one file for each start, kept after the pod has gone. */
record PodLogs(Path root) {

    Path create(Pod pod, int restarts) throws IOException {
        Files.createDirectories(root);
        return Files.write(file(pod, restarts), new byte[0]);
    }

    /** The names of a pod's files, and of its successors', sort by age. */
    Path file(Pod pod, int restarts) {
        var metadata = pod.getMetadata();
        String created = metadata.getCreationTimestamp().replaceAll("[-:]", "");
        return root.resolve("%s_%s_%s_%.8s_%d.log"
                .formatted(metadata.getNamespace(), metadata.getName(), created, metadata.getUid(), restarts));
    }
}
