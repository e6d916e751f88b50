package dev.ringfort.server.runtime;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Network;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gathers length-prefixed frames from a stream. A frame's array grows as its bytes arrive, so announcing a length costs
 * the receiver nothing. For one thread at a time.
 */
final class FrameAssembler {
    private static final byte[] NOTHING = {};
    /** Lets a frame that came in a few reads be gathered without growing. */
    private static final int FIRST_ARRAY = 64 << 10;

    private int prefixBytes;
    private int length;
    private byte[] frame = NOTHING;
    private int filled;

    /** Consumes input up to the end of the current frame, and returns that frame if it is now whole. */
    @Nullable
    Bytes take(ByteBuf input) {
        for (; prefixBytes < Integer.BYTES; prefixBytes++) {
            if (!input.isReadable()) {
                return null;
            }
            length = length << Byte.SIZE | input.readUnsignedByte();
        }
        if (length < 0 || length > Network.LARGEST_FRAME) {
            throw new MalformedException("the peer announced a frame of %s bytes, but the limit is %d"
                    .formatted(Integer.toUnsignedString(length), Network.LARGEST_FRAME));
        }
        int count = Math.min(length - filled, input.readableBytes());
        if (filled + count > frame.length) {
            frame = Arrays.copyOf(frame, Math.min(length, Math.max(FIRST_ARRAY, 2 * (filled + count))));
        }
        input.readBytes(frame, filled, count);
        filled += count;
        if (filled < length) {
            return null;
        }
        Bytes whole = Bytes.wrap(frame);
        prefixBytes = 0;
        length = 0;
        frame = NOTHING;
        filled = 0;
        return whole;
    }
}
