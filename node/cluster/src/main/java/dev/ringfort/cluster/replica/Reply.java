package dev.ringfort.cluster.replica;

import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.index.Hits;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Update;
import java.util.List;

/** What a replica answers. */
public sealed interface Reply {
    Reply DONE = new Done();

    record Done() implements Reply {}

    /**
     * A write is done, and this is what its rows were before.
     *
     * @param whole false if they could not be read
     */
    record Replaced(List<Update> former, boolean whole) implements Reply {}

    /** A write would replace more than can be reported. Nothing was done. */
    record TooWide() implements Reply {}

    record Data(Page page) implements Reply {}

    record Digest(long value) implements Reply {}

    /** For each criterion of a search. */
    record Found(List<Hits> hits) implements Reply {}

    /** What a replica has left of a range in which it has lost data. */
    record Remains(Page page) implements Reply {}

    /** The request was routed by metadata that this replica knows to be outdated. Nothing was done. */
    record Outdated(Stamp newer) implements Reply {}

    private void encode(Encoder out) {
        switch (this) {
            case Done() -> out.u8(0);
            case Data(Page page) -> page.encode(out.u8(1));
            case Digest(long value) -> out.u8(2).i64(value);
            case Outdated(Stamp newer) -> newer.encode(out.u8(3));
            case Remains(Page page) -> page.encode(out.u8(4));
            case Replaced(List<Update> former, boolean whole) ->
                out.u8(6).list(former, Update::encode).bool(whole);
            case TooWide() -> out.u8(7);
            case Found(List<Hits> hits) -> out.u8(5).list(hits, Hits::encode);
        }
    }

    private static Reply decode(Decoder in) {
        return switch (in.u8()) {
            case 0 -> DONE;
            case 1 -> new Data(Page.decode(in));
            case 2 -> new Digest(in.i64());
            case 3 -> new Outdated(Stamp.decode(in));
            case 4 -> new Remains(Page.decode(in));
            case 5 -> new Found(in.list(Hits::decode));
            case 6 -> new Replaced(in.list(Update::decode), in.bool());
            case 7 -> new TooWide();
            default -> throw new MalformedException("an unknown kind of reply");
        };
    }

    public static Codec<Reply> codec() {
        return new Codec<>(Reply::encode, Reply::decode);
    }
}
