package dev.ringfort.server.protocol.frame;

/** Bytes from a client that break the protocol. The message is for that client. */
public final class ProtocolException extends RuntimeException {
    public ProtocolException(String message) {
        super(message, null, false, false);
    }
}
