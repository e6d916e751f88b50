package dev.ringfort.server.http;

/** Ends a request with an error status. Its message goes to the caller. */
public final class Refusal extends RuntimeException {
    private final int status;

    public Refusal(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
