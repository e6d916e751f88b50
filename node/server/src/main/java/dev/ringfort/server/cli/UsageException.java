package dev.ringfort.server.cli;

/** An option, a variable or a configuration file is wrong. The message says which, and why. */
final class UsageException extends RuntimeException {
    UsageException(String message) {
        super(message);
    }

    UsageException(String message, Throwable cause) {
        super(message, cause);
    }
}
