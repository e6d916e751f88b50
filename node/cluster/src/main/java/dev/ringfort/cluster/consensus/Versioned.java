package dev.ringfort.cluster.consensus;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/** A value of the register. No two different values ever have the same version. */
public record Versioned(long version, Bytes value) {
    public void encode(Encoder out) {
        out.varint(version).bytes(value);
    }

    public static Versioned decode(Decoder in) {
        return new Versioned(in.varint(), in.bytes().detached());
    }
}
