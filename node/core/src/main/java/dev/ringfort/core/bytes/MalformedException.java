package dev.ringfort.core.bytes;

/** Bytes that do not follow their format, or a file or message that fails its checksum. */
public final class MalformedException extends RuntimeException {
    public MalformedException(String message) {
        super(message);
    }
}
