package dev.ringfort.server.protocol.frame;

/** What a client chose in STARTUP. It holds from the next message on, in both directions. */
public record Framing(Version version, boolean compressed) {
    boolean segmented() {
        return version != Version.V4;
    }

    boolean compressesBodies() {
        return compressed && !segmented();
    }
}
