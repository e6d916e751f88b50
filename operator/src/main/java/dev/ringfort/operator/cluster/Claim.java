package dev.ringfort.operator.cluster;

import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.resource.Storage;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Optional;

/**
 * A node's PersistentVolumeClaim.
 *
 * @param bound whether it has a volume, or has been told where to get one with data; otherwise it cannot hold any
 * @param storage what it asks for
 * @param capacity what it has been given, which is less only while it grows
 */
record Claim(Slot slot, String uid, boolean bound, boolean deleting, Storage storage, Quantity capacity) {

    static Claim of(Slot slot, PersistentVolumeClaim claim) {
        PersistentVolumeClaimSpec spec = claim.getSpec();
        Storage storage = storage(spec);
        return new Claim(
                slot,
                claim.getMetadata().getUid(),
                spec.getVolumeName() != null || spec.getDataSourceRef() != null || spec.getSelector() != null,
                claim.isMarkedForDeletion(),
                storage,
                Optional.ofNullable(claim.getStatus())
                        .map(status -> status.getCapacity().get("storage"))
                        .orElseGet(storage::quantity));
    }

    static Storage storage(PersistentVolumeClaimSpec spec) {
        return new Storage(
                String.valueOf(spec.getResources().getRequests().get("storage")), spec.getStorageClassName());
    }

    /** What it has both asked for and been given. A provider may round a volume up, and that is no growth. */
    Quantity size() {
        return capacity.compareTo(storage.quantity()) < 0 ? capacity : storage.quantity();
    }
}
