package dev.ringfort.cluster.replica;

import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/**
 * Where a write comes from.
 *
 * @param madeAt the second, by its sender's clock, from which on its content was settled; see {@link Floors}
 */
public record Origin(Stamp routedBy, long madeAt) {
    public void encode(Encoder out) {
        routedBy.encode(out);
        out.varint(madeAt);
    }

    public static Origin decode(Decoder in) {
        return new Origin(Stamp.decode(in), in.varint());
    }
}
