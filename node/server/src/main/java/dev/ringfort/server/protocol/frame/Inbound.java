package dev.ringfort.server.protocol.frame;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.server.protocol.frame.Arrival.Lost;
import dev.ringfort.server.protocol.frame.Arrival.Refused;
import dev.ringfort.server.protocol.frame.Segments.Segment;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns a client's bytes into messages. It holds only bytes that have arrived, whatever length they announce, and a
 * body is a view of them unless it spans reads. For one thread at a time.
 */
public final class Inbound {
    /** The longest body of a request, after decompression: the 16 MiB of the largest write, and its statement. */
    public static final int LARGEST_REQUEST = 17 << 20;

    /** The same of a client that may yet have to log in, which must not be able to take the memory of those that have. */
    private static final int LARGEST_GREETING = 128 << 10;

    /** Beyond the protocol's own limit a length is taken for noise, not for a message to pass over. */
    private static final int LARGEST_BELIEVABLE = 256 << 20;

    private final IntPredicate hasRoomFor;
    private final ByteQueue received = new ByteQueue();
    /** What envelopes are read from: the bytes as received, or else the payloads of their segments. */
    private ByteQueue envelopes = received;

    private @Nullable Framing framing;
    private @Nullable Segments segments;
    private boolean lastSegmentSelfContained;
    /** The header whose body has not all arrived. */
    private @Nullable Header header;
    /** What is yet to be dropped of a refused body. */
    private int skipping;

    private boolean lost;
    private boolean trusted;

    /** @param hasRoomFor whether a body of that length may be held now; asked again as more of it arrives */
    public Inbound(IntPredicate hasRoomFor) {
        this.hasRoomFor = hasRoomFor;
    }

    /** Keeps the bytes, which nobody may change afterwards. */
    public void add(Bytes bytes) {
        if (!lost) {
            received.add(bytes);
        }
    }

    /** Applies to everything after the message that {@link #next} returned last. */
    public void start(Framing chosen) {
        framing = chosen;
        if (chosen.segmented()) {
            segments = new Segments(chosen.compressed());
            envelopes = new ByteQueue();
        }
    }

    /** Takes large requests from now on. */
    public void trust() {
        trusted = true;
    }

    /** The bytes held that have not been returned yet. */
    public long size() {
        return received.size() + (segments == null ? 0 : envelopes.size());
    }

    /** Returns null until more bytes are added, and for ever after a {@link Lost}. */
    public @Nullable Arrival next() {
        if (lost) {
            return null;
        }
        try {
            Arrival arrival = nextEnvelope();
            while (arrival == null && unwrapSegment()) {
                arrival = nextEnvelope();
            }
            return arrival;
        } catch (ProtocolException damaged) {
            Version version = requireNonNull(framing).version();
            return lose(version, version.number(), 0, String.valueOf(damaged.getMessage()));
        }
    }

    /** Drops what is held, and whatever is added later. */
    public void discard() {
        lost = true;
        received.clear();
        envelopes.clear();
    }

    private boolean unwrapSegment() {
        if (segments == null) {
            return false;
        }
        boolean withinMessage = header != null || skipping > 0 || envelopes.size() > 0;
        if (withinMessage && lastSegmentSelfContained) {
            throw new ProtocolException("A self-contained segment ends in the middle of a message.");
        }
        Segment segment = segments.read(received);
        if (segment == null) {
            return false;
        }
        if (withinMessage && segment.selfContained()) {
            throw new ProtocolException("A self-contained segment interrupts a message that spans segments.");
        }
        lastSegmentSelfContained = segment.selfContained();
        envelopes.add(segment.payload());
        return true;
    }

    private @Nullable Arrival nextEnvelope() {
        while (skipping > 0 && envelopes.size() > 0) {
            skipping -= envelopes.takeUpTo(skipping).length();
        }
        Header next = header;
        if (next == null) {
            if (envelopes.size() == 0 || envelopes.size() < Header.length(envelopes.peek())) {
                return null;
            }
            next = Header.decode(envelopes.take(Header.length(envelopes.peek())));
        }
        header = null;
        return read(next);
    }

    private @Nullable Arrival read(Header next) {
        Version spoken = Version.of(next.version());
        Version version = framing != null ? framing.version() : spoken != null ? spoken : Version.V5;
        if (spoken == null) {
            // Drivers look for these first words, and then try a lower version.
            String reason = "Invalid or unsupported protocol version (%d); supported versions are (%s)"
                    .formatted(next.version(), String.join(", ", Version.descriptions()));
            return lose(version, next.version(), next.stream(), reason);
        }
        if (next.length() < 0 || next.length() > LARGEST_BELIEVABLE) {
            return lose(version, next.version(), next.stream(), tooLarge(Integer.toUnsignedLong(next.length())));
        }
        Refused refused = refusal(version, next);
        if (refused != null) {
            skipping = next.length();
            return refused;
        }
        if (envelopes.size() < next.length()) {
            header = next;
            return null;
        }
        Bytes body = envelopes.take(next.length());
        // The flag means nothing in v5, which compresses segments.
        return version == Version.V4 && next.has(Header.COMPRESSED) ? inflate(next, body) : open(version, next, body);
    }

    private @Nullable Refused refusal(Version version, Header next) {
        if (next.version() != version.number()) {
            String reason = "This connection was started with protocol v%d and cannot carry a message of v%d."
                    .formatted(version.number(), next.version());
            return malformed(version, next, reason);
        }
        if (next.stream() < 0) {
            return malformed(version, next, "The stream id " + next.stream() + " is negative, as only events' are.");
        }
        return refusalOfLength(version, next, next.length());
    }

    private @Nullable Refused refusalOfLength(Version version, Header next, int length) {
        if (length > LARGEST_REQUEST) {
            return new Refused(version, next.stream(), ErrorCode.INVALID, tooLarge(length));
        }
        if (!trusted && length > LARGEST_GREETING) {
            return malformed(
                    version, next, "Before STARTUP and the login, a message may have " + LARGEST_GREETING + " bytes.");
        }
        if (!hasRoomFor.test(length)) {
            String reason = "The node has no memory to spare for a request of %d bytes just now. Nothing was applied."
                    .formatted(length);
            return new Refused(version, next.stream(), ErrorCode.OVERLOADED, reason);
        }
        return null;
    }

    private Arrival inflate(Header next, Bytes body) {
        if (framing == null || !framing.compressesBodies()) {
            return malformed(Version.V4, next, "The message is compressed, but STARTUP chose no compression.");
        }
        if (body.isEmpty()) {
            return open(Version.V4, next, body);
        }
        if (body.length() < Integer.BYTES) {
            return malformed(Version.V4, next, "A compressed body must start with its length before compression.");
        }
        var in = new Decoder(body);
        int length = in.i32();
        Refused refused = refusalOfLength(Version.V4, next, length);
        try {
            return refused != null ? refused : open(Version.V4, next, Lz4.decompress(in.rest(), length));
        } catch (ProtocolException damaged) {
            return malformed(Version.V4, next, String.valueOf(damaged.getMessage()));
        }
    }

    private static Arrival open(Version version, Header header, Bytes body) {
        Opcode opcode = Opcode.of(header.opcode());
        return opcode == null
                ? malformed(version, header, "The opcode 0x%02X is unknown.".formatted(header.opcode()))
                : new Envelope(version, header.stream(), opcode, header.flags(), body);
    }

    private static Refused malformed(Version version, Header header, String reason) {
        return new Refused(version, header.stream(), ErrorCode.PROTOCOL_ERROR, reason);
    }

    private static String tooLarge(long length) {
        return "The request is %d bytes long, but the limit is %d (%d MiB)."
                .formatted(length, LARGEST_REQUEST, LARGEST_REQUEST >> 20);
    }

    private Lost lose(Version version, int spoken, int stream, String reason) {
        discard();
        return new Lost(version, spoken, stream, reason);
    }
}
