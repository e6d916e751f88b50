package dev.ringfort.e2e.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringfort.e2e.program.Program;
import io.fabric8.kubernetes.api.model.DownwardAPIVolumeFile;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Mounts a pod's volumes. Those that go with the pod live under {@code root}; their files are written at each start, and a Secret's at each refresh too. */
record Volumes(PodData data, Identity identity, Path root) {

    void mount(List<VolumeMount> mounts, Sandbox sandbox) throws IOException {
        Map<String, Path> folders = new HashMap<>();
        for (Volume volume : data.pod().getSpec().getVolumes()) {
            folders.put(volume.getName(), prepare(volume));
        }
        // Sorted, so that a mount inside another comes after it.
        for (VolumeMount mount : mounts.stream()
                .sorted(Comparator.comparing(VolumeMount::getMountPath))
                .toList()) {
            Path folder = folders.get(mount.getName());
            if (folder == null || mount.getSubPath() != null || mount.getSubPathExpr() != null) {
                throw CannotStart.unsupported("mounting anything but a whole volume");
            } else if (Boolean.TRUE.equals(mount.getReadOnly())) {
                sandbox.mountReadOnly(folder, mount.getMountPath());
            } else {
                sandbox.mount(folder, mount.getMountPath());
            }
        }
    }

    private Path prepare(Volume volume) throws IOException {
        if (volume.getPersistentVolumeClaim() != null) {
            Path folder = data.claimedFolder(volume.getPersistentVolumeClaim().getClaimName());
            if (identity.volumeGroup() != null) {
                Program.of("chgrp", "-R", "+" + identity.volumeGroup(), folder.toString())
                        .run();
                Program.of("chmod", "-R", "g+rwX", folder.toString()).run();
            }
            return folder;
        }
        Path folder = Files.createDirectories(root.resolve(volume.getName()));
        if (volume.getEmptyDir() != null) {
            Program.of("chmod", "777", folder.toString()).run();
            return folder;
        }
        write(volume);
        return folder;
    }

    void refreshSecrets() throws IOException {
        for (Volume volume : data.pod().getSpec().getVolumes()) {
            if (volume.getSecret() != null) {
                write(volume);
            }
        }
    }

    /** Each file changes at once, though unlike a real kubelet's not all of them together. */
    private void write(Volume volume) throws IOException {
        for (var file : files(volume).entrySet()) {
            Path path = root.resolve(volume.getName()).resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.move(Files.write(root.resolve("next"), file.getValue()), path, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private Map<String, byte[]> files(Volume volume) {
        if (volume.getSecret() != null) {
            var source = volume.getSecret();
            return select(data.secret(source.getSecretName(), source.getOptional()), source.getItems());
        }
        if (volume.getConfigMap() != null) {
            var source = volume.getConfigMap();
            return select(data.configMap(source.getName(), source.getOptional()), source.getItems());
        }
        if (volume.getDownwardAPI() != null) {
            return downward(volume.getDownwardAPI().getItems());
        }
        if (volume.getProjected() != null) {
            Map<String, byte[]> files = new HashMap<>();
            volume.getProjected().getSources().forEach(source -> files.putAll(files(source)));
            return files;
        }
        throw CannotStart.unsupported("the kind of the volume " + volume.getName());
    }

    private Map<String, byte[]> files(VolumeProjection projection) {
        if (projection.getSecret() != null) {
            var source = projection.getSecret();
            return select(data.secret(source.getName(), source.getOptional()), source.getItems());
        }
        if (projection.getConfigMap() != null) {
            var source = projection.getConfigMap();
            return select(data.configMap(source.getName(), source.getOptional()), source.getItems());
        }
        if (projection.getDownwardAPI() != null) {
            return downward(projection.getDownwardAPI().getItems());
        }
        if (projection.getServiceAccountToken() != null) {
            var source = projection.getServiceAccountToken();
            return Map.of(source.getPath(), data.token(source).getBytes(UTF_8));
        }
        throw CannotStart.unsupported("projecting certificates");
    }

    private Map<String, byte[]> downward(List<DownwardAPIVolumeFile> items) {
        Map<String, byte[]> files = new HashMap<>();
        for (var item : items) {
            String text = item.getFieldRef() != null
                    ? data.field(item.getFieldRef())
                    : data.resource(item.getResourceFieldRef());
            files.put(item.getPath(), text.getBytes(UTF_8));
        }
        return files;
    }

    private static Map<String, byte[]> select(Map<String, byte[]> entries, List<KeyToPath> items) {
        if (items.isEmpty()) {
            return entries;
        }
        Map<String, byte[]> files = new HashMap<>();
        for (KeyToPath item : items) {
            if (entries.containsKey(item.getKey())) {
                files.put(item.getPath(), entries.get(item.getKey()));
            }
        }
        return files;
    }
}
