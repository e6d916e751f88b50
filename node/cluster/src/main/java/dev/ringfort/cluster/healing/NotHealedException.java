package dev.ringfort.cluster.healing;

import dev.ringfort.core.port.Futures;

/** A lost range could not be refilled now. */
public final class NotHealedException extends RuntimeException {
    private final boolean hopeless;

    /** @param hopeless whether every other replica has answered, and none is intact */
    NotHealedException(String message, boolean hopeless) {
        super(message, null, false, false);
        this.hopeless = hopeless;
    }

    static boolean isHopeless(Throwable failure) {
        return Futures.cause(failure) instanceof NotHealedException notHealed && notHealed.hopeless;
    }
}
