package dev.ringfort.cluster.metadata;

/** How a node stands to the newest metadata that it has heard of. */
public enum Lag {
    /** It has that, or has lost touch with the nodes that do. */
    NONE,
    /** It is about to have it, and clients' requests should wait. */
    CATCHING_UP,
    /** Its disk does not take it, and clients should go to another node. */
    STUCK
}
