package dev.ringfort.operator.cluster;

import dev.ringfort.admin.Enrollment;
import dev.ringfort.operator.resource.Storage;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.UUID;

/** A claim in the model, and what is on its volume. */
final class Volume {
    String claimUid;
    Storage storage;
    Quantity capacity;
    boolean bound;
    boolean deleting;
    UUID hostId;
    Enrollment enrollment;
}
