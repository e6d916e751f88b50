package dev.ringfort.cluster.coordination;

/** How many replicas must answer. */
public enum Consistency {
    /** For writes only: one replica, or failing that a hint. */
    ANY,
    ONE,
    TWO,
    THREE,
    QUORUM,
    ALL,
    LOCAL_ONE,
    LOCAL_QUORUM,
    EACH_QUORUM
}
