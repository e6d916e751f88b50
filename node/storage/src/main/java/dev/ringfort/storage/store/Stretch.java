package dev.ringfort.storage.store;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.TokenRange;

/** Some tokens for which a file counts, in a {@link Pin} or an {@link Import}, which number their files. */
public record Stretch(long file, TokenRange tokens) {
    public void encode(Encoder out) {
        tokens.encode(out.varint(file));
    }

    public static Stretch decode(Decoder in) {
        return new Stretch(in.varint(), TokenRange.decode(in));
    }
}
