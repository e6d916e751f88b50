package dev.ringfort.core.request;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.schema.TableId;
import java.util.List;

/** Updates that a replica makes durable together or not at all. Applying one twice changes nothing. */
public record Mutation(List<Update> updates) {
    /** The most bytes of data that a client's mutation may hold. */
    public static final int LARGEST = 16 << 20;

    /** The same on a node with this much heap, where a row is copied several times and merged with two others. */
    public static int largestFor(long heap) {
        return Math.clamp(heap / 36, 1 << 20, LARGEST);
    }

    public static Mutation of(TableId table, Chunk data) {
        return new Mutation(List.of(new Update(table, data)));
    }

    public void encode(Encoder out) {
        out.list(updates, Update::encode);
    }

    public static Mutation decode(Decoder in) {
        return new Mutation(in.list(Update::decode));
    }
}
