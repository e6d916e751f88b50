package dev.ringfort.admin;

import java.util.UUID;

/**
 * Asks a node to hand its data over and leave the cluster.
 *
 * @param hostId the node that this is meant for, so that another which has taken over its address refuses it
 * @param force whether to go on though fewer nodes than a replication factor, or too little disk, would be left
 */
public record Decommission(UUID hostId, boolean force) {
    public Decommission {
        Fields.require(hostId, "hostId");
    }
}
