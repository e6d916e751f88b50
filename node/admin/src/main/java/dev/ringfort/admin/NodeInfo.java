package dev.ringfort.admin;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a node says about itself.
 *
 * @param hostId chosen when the data folder is first opened, so an empty node has one too
 * @param clusterId absent while the node is empty
 * @param rack absent while the node awaits enrollment
 * @param version Ringfort's own version
 * @param instance what the process was started as, if it was told
 * @param credentials the fingerprint of the certificates that it uses, if it has any
 */
public record NodeInfo(
        UUID hostId,
        State state,
        @Nullable UUID clusterId,
        String datacenter,
        @Nullable String rack,
        String version,
        @Nullable String instance,
        @Nullable String credentials) {

    public enum State {
        /** Belongs to no cluster and holds no data. */
        EMPTY,
        /** Belongs to a cluster, and is opening its data or looking for its peers. */
        STARTING,
        /** Is receiving its share of the data, or waiting for its turn to. */
        JOINING,
        /** Answers CQL. */
        SERVING,
        /** Has stopped answering CQL, because it was drained or has handed its data over. */
        DRAINED,
        /** Is no longer a member. It does nothing more, and its folder cannot be started again. */
        LEFT
    }

    public NodeInfo {
        Fields.require(hostId, "hostId");
        Fields.require(state, "state");
        Fields.require(datacenter, "datacenter");
    }
}
