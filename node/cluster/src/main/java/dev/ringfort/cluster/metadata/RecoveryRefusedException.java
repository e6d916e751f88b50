package dev.ringfort.cluster.metadata;

/** A recovery of the metadata was not carried out, and the metadata and its voters are as they were. */
public final class RecoveryRefusedException extends RuntimeException {
    public RecoveryRefusedException(String message) {
        super(message, null, false, false);
    }
}
