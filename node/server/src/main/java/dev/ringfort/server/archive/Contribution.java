package dev.ringfort.server.archive;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * One member's part of a backup.
 *
 * @param attempt the same for members whose files a conductor has pinned together
 * @param pinnedAt by the member's clock
 */
public record Contribution(HostId member, UUID attempt, Instant pinnedAt, List<Share> shares) {
    public Stream<StoredFile> files() {
        return shares.stream().flatMap(share -> share.files().stream());
    }

    void encode(Encoder out) {
        member.encode(out);
        out.uuid(attempt).i64(pinnedAt.toEpochMilli()).list(shares, Share::encode);
    }

    static Contribution decode(Decoder in) {
        return new Contribution(HostId.decode(in), in.uuid(), Instant.ofEpochMilli(in.i64()), in.list(Share::decode));
    }
}
