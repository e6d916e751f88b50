package dev.ringfort.admin;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells an empty node which cluster it belongs to.
 *
 * @param hostId the node that this is meant for, so that another which has taken over its address refuses it
 * @param replaces for {@link Mode#JOIN}: a member of the node's datacenter whose data is gone for good. That member is
 *     declared lost, and the node takes its place. If it is no longer a member, the node joins like any other.
 */
public record Enrollment(
        UUID hostId,
        UUID clusterId,
        String rack,
        Mode mode,
        @Nullable UUID replaces) {

    public enum Mode {
        /** Become the first member of a new cluster. */
        FOUND,
        /** Join the cluster through the seeds. */
        JOIN
    }

    public Enrollment {
        Fields.require(hostId, "hostId");
        Fields.require(clusterId, "clusterId");
        Fields.require(rack, "rack");
        Fields.require(mode, "mode");
    }
}
