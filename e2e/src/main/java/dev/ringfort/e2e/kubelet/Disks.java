package dev.ringfort.e2e.kubelet;

import dev.ringfort.e2e.program.Program;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.storage.StorageClassBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.cache.Store;
import java.nio.file.Path;
import java.util.Map;

/**
 * Provisions volumes as folders that behave like a cloud's disks: tied to a zone, owned by root, and holding a
 * {@code lost+found}. The real controller binds them. One thread calls {@link #reconcile}.
 */
final class Disks {
    private static final String PROVISIONER = "e2e.ringfort.dev/folder";
    private static final String PROVISIONED_BY = "pv.kubernetes.io/provisioned-by";

    private final KubernetesClient client;
    private final Path root;
    private final Store<PersistentVolumeClaim> claims;
    private final Store<PersistentVolume> volumes;

    Disks(KubernetesClient client, Path root) {
        this.client = client;
        this.root = root;
        this.claims = client.persistentVolumeClaims().inAnyNamespace().inform().getStore();
        this.volumes = client.persistentVolumes().inform().getStore();
    }

    void offerStorageClass() {
        client.resource(new StorageClassBuilder()
                        .withNewMetadata()
                        .withName("standard")
                        .addToAnnotations("storageclass.kubernetes.io/is-default-class", "true")
                        .endMetadata()
                        .withProvisioner(PROVISIONER)
                        .withVolumeBindingMode("WaitForFirstConsumer")
                        .withAllowVolumeExpansion(true)
                        .build())
                .create();
    }

    void reconcile() {
        for (PersistentVolumeClaim claim : claims.list()) {
            Map<String, String> annotations = claim.getMetadata().getAnnotations();
            if (!PROVISIONER.equals(annotations.get("volume.kubernetes.io/storage-provisioner"))) {
                continue;
            }
            String node = annotations.get("volume.kubernetes.io/selected-node");
            PersistentVolume volume = volumes.getByKey(volumeName(claim));
            if (volume == null && node != null && claim.getSpec().getVolumeName() == null) {
                provision(claim, node);
            } else if (volume != null && wantsToGrow(claim)) {
                grow(claim, volume);
            }
        }
        volumes.list().stream().filter(Disks::isAbandoned).forEach(this::destroy);
    }

    private void provision(PersistentVolumeClaim claim, String node) {
        String zone = client.nodes()
                .withName(node)
                .require()
                .getMetadata()
                .getLabels()
                .get(Nodes.ZONE_LABEL);
        Path folder = root.resolve(volumeName(claim));
        Program.of("mkdir", "-p", "-m", "700", folder.resolve("lost+found").toString())
                .run();
        client.resource(new PersistentVolumeBuilder()
                        .withNewMetadata()
                        .withName(volumeName(claim))
                        .addToAnnotations(PROVISIONED_BY, PROVISIONER)
                        .endMetadata()
                        .withNewSpec()
                        .withCapacity(requested(claim))
                        .withAccessModes(claim.getSpec().getAccessModes())
                        .withStorageClassName(claim.getSpec().getStorageClassName())
                        .withPersistentVolumeReclaimPolicy("Delete")
                        .withNewLocal(null, folder.toString())
                        .withNewClaimRef()
                        .withNamespace(claim.getMetadata().getNamespace())
                        .withName(claim.getMetadata().getName())
                        .withUid(claim.getMetadata().getUid())
                        .endClaimRef()
                        .withNewNodeAffinity()
                        .withNewRequired()
                        .addNewNodeSelectorTerm()
                        .addNewMatchExpression()
                        .withKey(Nodes.ZONE_LABEL)
                        .withOperator("In")
                        .withValues(zone)
                        .endMatchExpression()
                        .endNodeSelectorTerm()
                        .endRequired()
                        .endNodeAffinity()
                        .endSpec()
                        .build())
                .create();
    }

    private static boolean wantsToGrow(PersistentVolumeClaim claim) {
        return "Bound".equals(claim.getStatus().getPhase())
                && !requested(claim).equals(claim.getStatus().getCapacity());
    }

    private void grow(PersistentVolumeClaim claim, PersistentVolume volume) {
        client.resource(new PersistentVolumeBuilder(volume)
                        .editSpec()
                        .withCapacity(requested(claim))
                        .endSpec()
                        .build())
                .update();
        client.resource(new PersistentVolumeClaimBuilder(claim)
                        .editStatus()
                        .withCapacity(requested(claim))
                        .endStatus()
                        .build())
                .updateStatus();
    }

    private static boolean isAbandoned(PersistentVolume volume) {
        return PROVISIONER.equals(volume.getMetadata().getAnnotations().get(PROVISIONED_BY))
                && "Released".equals(volume.getStatus().getPhase())
                && "Delete".equals(volume.getSpec().getPersistentVolumeReclaimPolicy())
                && !volume.isMarkedForDeletion();
    }

    private void destroy(PersistentVolume volume) {
        Program.of("rm", "-rf", root.resolve(volume.getMetadata().getName()).toString())
                .run();
        client.resource(volume).delete();
    }

    private static String volumeName(PersistentVolumeClaim claim) {
        return "pvc-" + claim.getMetadata().getUid();
    }

    private static Map<String, Quantity> requested(PersistentVolumeClaim claim) {
        return claim.getSpec().getResources().getRequests();
    }
}
