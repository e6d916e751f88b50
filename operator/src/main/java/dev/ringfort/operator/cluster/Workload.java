package dev.ringfort.operator.cluster;

import dev.ringfort.operator.manifest.PodSettings;
import dev.ringfort.operator.resource.Storage;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.Objects;

/** A datacenter's StatefulSet, as it was found. */
record Workload(String datacenter, StatefulSet object) {

    int replicas() {
        return object.getSpec().getReplicas();
    }

    boolean deleting() {
        return object.isMarkedForDeletion();
    }

    String image() {
        return object.getSpec()
                .getTemplate()
                .getSpec()
                .getContainers()
                .getFirst()
                .getImage();
    }

    /** The fingerprint of the settings that its next pod gets. */
    String settings() {
        return PodSettings.fingerprintOf(object.getSpec().getTemplate().getMetadata());
    }

    Storage storage() {
        return Claim.storage(
                object.getSpec().getVolumeClaimTemplates().getFirst().getSpec());
    }

    /** Whether Kubernetes has seen its latest template. Until then, a deleted pod could come back as it was. */
    boolean seenByController() {
        return object.getStatus() != null
                && Objects.equals(
                        object.getStatus().getObservedGeneration(),
                        object.getMetadata().getGeneration());
    }
}
