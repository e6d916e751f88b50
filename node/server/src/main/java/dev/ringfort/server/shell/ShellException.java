package dev.ringfort.server.shell;

/** Something that the shell could not do. Its message is fit to show to the user. */
public final class ShellException extends RuntimeException {
    ShellException(String message) {
        super(message);
    }

    ShellException(String message, Throwable cause) {
        super(message, cause);
    }
}
