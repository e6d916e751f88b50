package dev.ringfort.storage.store;

/** A read needed tokens for which this node has a {@link Loss}. */
public final class LostDataException extends RuntimeException {
    LostDataException(Loss loss) {
        super(
                loss.cause() + ". If another replica is intact, the node refills that range from it; if none is, "
                        + "`ringfort admin scrub` saves what is left",
                null,
                false,
                false);
    }
}
