package dev.ringfort.cluster.metadata;

/** A change of the members, or of a keyspace's replication, was not made. */
public final class MoveRefusedException extends RuntimeException {
    private final boolean passing;

    private MoveRefusedException(String message, boolean passing) {
        super(message, null, false, false);
        this.passing = passing;
    }

    /** The same request may succeed later. */
    public static MoveRefusedException forNow(String message) {
        return new MoveRefusedException(message, true);
    }

    public static MoveRefusedException because(String message) {
        return new MoveRefusedException(message, false);
    }

    public boolean isPassing() {
        return passing;
    }
}
