package dev.ringfort.cluster.metadatalog;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one node tells a recovery.
 *
 * @param claimed the highest generation number that a recovery had claimed from it before this question
 * @param copy its metadata, if it has any
 * @param logged the latest version in its Raft log, if it has one
 * @param voters by its own log if it is one of them, and otherwise as it last heard
 * @param sees the nodes that answer it
 */
record Testimony(
        HostId from,
        int claimed,
        @Nullable Metadata copy,
        @Nullable Metadata logged,
        boolean votes,
        List<HostId> voters,
        List<HostId> sees) {
    static final Codec<Testimony> CODEC = new Codec<>(Testimony::encode, Testimony::decode);

    private void encode(Encoder out) {
        from.encode(out);
        out.varint(claimed)
                .nullable(copy, Testimony::encodeMetadata)
                .nullable(logged, Testimony::encodeMetadata)
                .bool(votes)
                .list(voters, HostId::encode)
                .list(sees, HostId::encode);
    }

    private static Testimony decode(Decoder in) {
        return new Testimony(
                HostId.decode(in),
                in.count(),
                in.nullable(Testimony::decodeMetadata),
                in.nullable(Testimony::decodeMetadata),
                in.bool(),
                in.list(HostId::decode),
                in.list(HostId::decode));
    }

    private static void encodeMetadata(Metadata metadata, Encoder out) {
        out.bytes(metadata.toBytes());
    }

    private static Metadata decodeMetadata(Decoder in) {
        return Metadata.fromBytes(in.bytes().detached());
    }
}
