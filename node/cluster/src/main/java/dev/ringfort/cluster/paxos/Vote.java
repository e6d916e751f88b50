package dev.ringfort.cluster.paxos;

import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.request.Page;
import java.util.List;

/** An acceptor's answer to a {@link Motion}. */
public sealed interface Vote {

    /** The step is durable. A promise comes with what was accepted before, and with pages that were read after that. */
    record Granted(Accepted accepted, List<Page> pages) implements Vote {}

    record Outbid(long promised) implements Vote {}

    record Outdated(Stamp newer) implements Vote {}

    default void encode(Encoder out) {
        switch (this) {
            case Granted(Accepted accepted, List<Page> pages) -> {
                accepted.encode(out.u8(0));
                out.list(pages, Page::encode);
            }
            case Outbid(long promised) -> out.u8(1).i64(promised);
            case Outdated(Stamp newer) -> newer.encode(out.u8(2));
        }
    }

    static Vote decode(Decoder in) {
        return switch (in.u8()) {
            case 0 -> new Granted(Accepted.decode(in), in.list(Page::decode));
            case 1 -> new Outbid(in.i64());
            case 2 -> new Outdated(Stamp.decode(in));
            default -> throw new MalformedException("an unknown kind of vote");
        };
    }
}
