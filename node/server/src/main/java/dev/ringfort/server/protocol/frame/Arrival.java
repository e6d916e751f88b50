package dev.ringfort.server.protocol.frame;

/** The next thing that a client's bytes amount to. */
public sealed interface Arrival permits Envelope, Arrival.Refused, Arrival.Lost {
    /** The version to answer in. */
    Version version();

    int stream();

    /** A message that is passed over. The ones after it can still be read. */
    record Refused(Version version, int stream, ErrorCode code, String reason) implements Arrival {}

    /**
     * Nothing more can be read, since it is not known where the next message starts.
     *
     * @param spoken the version that the client wrote, which may be none that a node speaks
     */
    record Lost(Version version, int spoken, int stream, String reason) implements Arrival {}
}
