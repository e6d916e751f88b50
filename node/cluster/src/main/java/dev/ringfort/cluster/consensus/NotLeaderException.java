package dev.ringfort.cluster.consensus;

/** This node could not see a change through. The change may or may not take effect: ask the leader again. */
public final class NotLeaderException extends RuntimeException {
    NotLeaderException(String message) {
        super(message);
    }
}
