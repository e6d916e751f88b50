package dev.ringfort.admin;

import java.util.UUID;

/**
 * Tells an empty node which cluster it belongs to.
 *
 * @param hostId the node that this is meant for, so that another which has taken over its address refuses it
 */
public record Enrollment(UUID hostId, UUID clusterId, String rack, Mode mode) {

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
