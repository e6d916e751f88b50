package dev.ringfort.cluster.coordination;

/** How many replicas must answer. */
public enum Consistency {
    ONE,
    TWO,
    THREE,
    QUORUM,
    ALL,
    LOCAL_ONE,
    LOCAL_QUORUM,
    EACH_QUORUM
}
