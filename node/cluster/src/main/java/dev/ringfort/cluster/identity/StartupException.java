package dev.ringfort.cluster.identity;

/** The node cannot start as it was told to. The message is for its user. */
public final class StartupException extends RuntimeException {
    public StartupException(String message) {
        super(message);
    }
}
