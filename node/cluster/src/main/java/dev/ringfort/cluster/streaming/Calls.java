package dev.ringfort.cluster.streaming;

import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.PackingList;
import java.time.Duration;
import java.util.List;

/** What a receiver asks of a sender. */
final class Calls {
    /** A crate may wait long for the sender's limit. A sender that has gone is noticed sooner, by its link. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    static final Verb<List<Wanted>, Long> ESTIMATE = new Verb<>(
            Verb.Code.STREAM_ESTIMATE,
            new Codec<>((all, out) -> out.list(all, Wanted::encode), in -> in.list(Wanted::decode)),
            Codec.COUNT,
            PATIENCE);
    static final Verb<Pack, Packed> PACK = new Verb<>(
            Verb.Code.STREAM_PACK,
            new Codec<>(Pack::encode, Pack::decode),
            new Codec<>(Packed::encode, Packed::decode),
            PATIENCE);
    static final Verb<Crate, Bytes> CRATE =
            new Verb<>(Verb.Code.STREAM_CRATE, new Codec<>(Crate::encode, Crate::decode), Codec.BYTES, PATIENCE);

    private Calls() {}

    record Wanted(TableId table, TokenSet tokens) {
        void encode(Encoder out) {
            table.encode(out);
            tokens.encode(out);
        }

        static Wanted decode(Decoder in) {
            return new Wanted(TableId.decode(in), TokenSet.decode(in));
        }
    }

    /** Asks for a parcel of the lowest of the tokens, which ends the receiver's earlier one. */
    record Pack(Stamp receiver, Wanted wanted) {
        void encode(Encoder out) {
            receiver.encode(out);
            wanted.encode(out);
        }

        static Pack decode(Decoder in) {
            return new Pack(Stamp.decode(in), Wanted.decode(in));
        }
    }

    record Packed(long parcel, PackingList list) {
        void encode(Encoder out) {
            list.encode(out.i64(parcel));
        }

        static Packed decode(Decoder in) {
            return new Packed(in.i64(), PackingList.decode(in));
        }
    }

    record Crate(long parcel, int number) {
        void encode(Encoder out) {
            out.i64(parcel).varint(number);
        }

        static Crate decode(Decoder in) {
            return new Crate(in.i64(), in.count());
        }
    }
}
