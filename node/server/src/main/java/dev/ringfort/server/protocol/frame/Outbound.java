package dev.ringfort.server.protocol.frame;

import dev.ringfort.core.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Turns responses into the bytes for a client. Those written between two calls of {@link #seal} share one array, and in
 * v5 one segment, as far as they fit. For one thread at a time.
 */
public final class Outbound {
    private final ByteQueue sealed = new ByteQueue();
    private final BodyWriter open = new BodyWriter();
    private @Nullable Segments segments;
    private boolean compressesBodies;
    /** Where in {@link #open} the last response ended, and so the next one starts. */
    private int boundary;

    /** Applies to the responses begun afterwards. */
    public void start(Framing chosen) {
        seal();
        compressesBodies = chosen.compressesBodies();
        segments = chosen.segmented() ? new Segments(chosen.compressed()) : null;
    }

    /** Begins a response, whose body the caller writes before {@link #end}. It replaces one that was never ended. */
    public BodyWriter begin(Version version, int stream, Opcode opcode) {
        header(version.number(), stream, opcode);
        return open;
    }

    /** Begins the response to a request, with the trace id and the warnings that it has collected. */
    public BodyWriter answer(Arrival request, Opcode opcode) {
        header(request.version().number(), request.stream(), opcode);
        if (request instanceof Envelope envelope) {
            open.setBits(boundary + 1, envelope.writePreamble(open));
        }
        return open;
    }

    public void end() {
        int body = boundary + Header.LENGTH;
        if (compressesBodies && open.size() - body >= Lz4.WORTH_COMPRESSING) {
            compress(body);
        }
        open.setI32(body - Integer.BYTES, open.size() - body);
        int start = boundary;
        boundary = open.size();
        if (boundary > Segments.LARGEST_PAYLOAD) {
            Bytes all = open.take();
            boundary = 0;
            emit(all.slice(0, start));
            emit(all.slice(start, all.length()));
        }
    }

    /** Writes the last words to a client. One that is older than v4 gets them in the only header that it can read. */
    public void explain(Arrival.Lost lost) {
        boolean older = segments == null && lost.spoken() > 0 && lost.spoken() < Version.V4.number();
        header(older ? lost.spoken() : lost.version().number(), lost.stream(), Opcode.ERROR);
        int body = open.size();
        open.i32(ErrorCode.PROTOCOL_ERROR.code()).string(lost.reason());
        open.setI32(body - Integer.BYTES, open.size() - body);
        boundary = open.size();
    }

    /** Makes every response that has been ended ready to {@link #take}. */
    public void seal() {
        if (boundary > 0) {
            emit(open.take().slice(0, boundary));
            boundary = 0;
        }
    }

    /** The bytes held, sealed or not. */
    public long size() {
        return sealed.size() + boundary;
    }

    /** Takes some of the sealed bytes, of which there must be any. */
    public Bytes take(int most) {
        return sealed.takeUpTo(most);
    }

    public void discard() {
        sealed.clear();
        var _ = open.take();
        boundary = 0;
    }

    private void header(int version, int stream, Opcode opcode) {
        open.truncate(boundary);
        open.u8(Header.RESPONSE | version).u8(0);
        if (version < Header.FIRST_WITH_WIDE_STREAMS) {
            open.u8(stream);
        } else {
            open.u16(stream & 0xffff);
        }
        open.u8(opcode.code()).i32(0);
    }

    private void compress(int body) {
        Bytes plain = open.from(body);
        Bytes block = Lz4.compress(plain);
        if (Integer.BYTES + block.length() < plain.length()) {
            open.truncate(body);
            open.i32(plain.length()).raw(block);
            open.setBits(boundary + 1, Header.COMPRESSED);
        }
    }

    /** @param responses whole responses that fit one segment together, or a single larger one */
    private void emit(Bytes responses) {
        if (segments == null) {
            sealed.add(responses);
            return;
        }
        boolean selfContained = responses.length() <= Segments.LARGEST_PAYLOAD;
        for (int from = 0; from < responses.length(); from += Segments.LARGEST_PAYLOAD) {
            int to = Math.min(responses.length(), from + Segments.LARGEST_PAYLOAD);
            segments.write(responses.slice(from, to), selfContained, sealed);
        }
    }
}
