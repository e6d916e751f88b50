package dev.ringfort.cluster.metadata;

/** A keyspace's replication cannot change while data is still moving for another reason. Nothing was changed. */
public final class MoveUnderWayException extends RuntimeException {
    public MoveUnderWayException() {
        super(
                "Data is still moving for an earlier change of replication, or to a node that is joining. Nothing was changed; try again when that is done. A move waits while one of its replicas is down.",
                null,
                false,
                false);
    }
}
