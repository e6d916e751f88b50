package dev.ringfort.admin.tls;

/** Certificates or keys that cannot be used. The message is for the user, and holds nothing of a key. */
public final class CredentialsException extends RuntimeException {
    public CredentialsException(String message) {
        super(message);
    }

    public CredentialsException(String message, Throwable cause) {
        super(message, cause);
    }
}
