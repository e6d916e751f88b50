package dev.ringfort.storage.store;

/** A read needed tokens for which this node has a {@link Loss}. */
public final class LostDataException extends RuntimeException {
    LostDataException(Loss loss) {
        super(
                loss.cause() + ". The node refills that range from the other replicas; if there is none, "
                        + "`ringfort admin scrub` accepts the loss",
                null,
                false,
                false);
    }
}
