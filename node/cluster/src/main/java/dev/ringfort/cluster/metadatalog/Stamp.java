package dev.ringfort.cluster.metadatalog;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/** A node's word that it has an epoch. Whoever is behind can fetch it from there. */
public record Stamp(HostId holder, Epoch epoch) {
    public static final Codec<Stamp> CODEC = new Codec<>(Stamp::encode, Stamp::decode);

    public void encode(Encoder out) {
        holder.encode(out);
        epoch.encode(out);
    }

    public static Stamp decode(Decoder in) {
        return new Stamp(HostId.decode(in), Epoch.decode(in));
    }
}
