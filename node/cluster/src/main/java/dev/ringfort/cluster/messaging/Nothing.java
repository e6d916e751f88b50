package dev.ringfort.cluster.messaging;

/** The answer that only says that a call is done. */
public enum Nothing {
    NOTHING
}
