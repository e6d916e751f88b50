package dev.ringfort.server.login;

/** A login that was refused. The message is for the client. */
public final class LoginException extends RuntimeException {
    private final boolean passing;

    private LoginException(String message, boolean passing) {
        super(message, null, false, false);
        this.passing = passing;
    }

    /** It does not say which part was wrong. Nor does it repeat the name, which may be a password in the wrong field. */
    static LoginException wrong() {
        return new LoginException("Provided username and/or password are incorrect.", false);
    }

    static LoginException forNow(String reason) {
        return new LoginException(reason + " Try again in a few seconds.", true);
    }

    /** Whether the password was not even looked at. */
    public boolean isPassing() {
        return passing;
    }
}
