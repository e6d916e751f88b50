package dev.ringfort.cluster.metadata;

/** A keyspace's replication cannot change just now. Nothing was changed. */
public final class MoveRefusedException extends RuntimeException {
    public MoveRefusedException(String message) {
        super(message, null, false, false);
    }
}
