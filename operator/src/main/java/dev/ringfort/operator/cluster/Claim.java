package dev.ringfort.operator.cluster;

import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.resource.Storage;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;

/**
 * A node's PersistentVolumeClaim.
 *
 * @param bound whether it has a volume; without one it cannot hold data
 */
record Claim(Slot slot, String uid, boolean bound, boolean deleting, Storage storage) {

    static Claim of(Slot slot, PersistentVolumeClaim claim) {
        PersistentVolumeClaimSpec spec = claim.getSpec();
        return new Claim(
                slot,
                claim.getMetadata().getUid(),
                spec.getVolumeName() != null,
                claim.isMarkedForDeletion(),
                storage(spec));
    }

    static Storage storage(PersistentVolumeClaimSpec spec) {
        return new Storage(
                String.valueOf(spec.getResources().getRequests().get("storage")), spec.getStorageClassName());
    }
}
