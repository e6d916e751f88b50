package dev.ringfort.storage.store;

/** A write that the store did not take, and that therefore has no effect. The message says why. */
public final class WriteRefusedException extends RuntimeException {
    WriteRefusedException(String message) {
        super(message);
    }
}
