package dev.ringfort.cluster.messaging;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Link;

/**
 * Gathers the messages of one turn of the loop into one frame, which ends with their CRC-32C. Only the link's loop may
 * touch it.
 */
final class Outbox {
    private static final int USUAL_FRAME = 16 << 10;
    private static final int FULL_FRAME = 256 << 10;

    private final Link link;
    private final Runnable flush = this::flush;
    private Encoder frame = new Encoder();

    Outbox(Link link) {
        this.link = link;
    }

    /** Where the caller writes one whole message, at once. */
    Encoder nextMessage() {
        if (frame.size() >= FULL_FRAME) {
            flush();
        }
        if (frame.size() == 0) {
            link.loop().execute(flush);
        }
        return frame;
    }

    /** The messages of a frame that an outbox sent. */
    static Decoder open(Bytes frame) {
        var in = new Decoder(frame);
        Bytes messages = in.raw(frame.length() - Integer.BYTES);
        if (in.i32() != messages.crc32c()) {
            throw new MalformedException("a frame failed its checksum");
        }
        return new Decoder(messages);
    }

    private void flush() {
        if (frame.size() == 0) {
            return;
        }
        link.send(frame.i32(frame.toBytes().crc32c()).toBytes());
        if (frame.size() > 2 * FULL_FRAME) {
            frame = new Encoder(USUAL_FRAME);
        } else {
            frame.clear();
        }
    }
}
