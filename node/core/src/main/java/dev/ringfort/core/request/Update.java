package dev.ringfort.core.request;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.schema.TableId;

/** Writes to one table, with entries in forward order. */
public record Update(TableId table, Chunk data) {
    public void encode(Encoder out) {
        table.encode(out);
        out.bytes(data.bytes());
    }

    public static Update decode(Decoder in) {
        return new Update(TableId.decode(in), new Chunk(in.bytes()));
    }
}
