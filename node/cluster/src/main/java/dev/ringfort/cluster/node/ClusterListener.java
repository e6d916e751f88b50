package dev.ringfort.cluster.node;

import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.metadata.Metadata;

/** Hears of changes on the control loop, in order. It must not wait. */
public interface ClusterListener {
    default void metadataChanged(Metadata before, Metadata after) {}

    /** Another node's address changed, or whether it is up or serving. */
    default void peerChanged(Peer before, Peer after) {}
}
