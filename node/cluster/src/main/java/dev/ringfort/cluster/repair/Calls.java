package dev.ringfort.cluster.repair;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Nothing;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.replica.Reply;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.Cut;
import dev.ringfort.storage.store.Leaf;
import dev.ringfort.storage.store.Repairs;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the nodes of a round say to each other. */
final class Calls {
    /** Any step may wait for a flush, for one file of a compaction, or for repair's share of the machine. */
    private static final Duration STEP = Duration.ofSeconds(60);

    /** A span may hold a wide partition. The conductor's regular marks notice sooner if its leader has gone. */
    private static final Duration SPAN = Duration.ofHours(6);

    static final Verb<Nothing, List<Repairs.Need>> SURVEY = new Verb<>(
            Verb.Code.REPAIR_SURVEY,
            Codec.NOTHING,
            listOf(Repairs.Need::encode, Repairs.Need::decode),
            Duration.ofSeconds(5));
    static final Verb<Begin, Begun> BEGIN = new Verb<>(
            Verb.Code.REPAIR_BEGIN,
            new Codec<>(Begin::encode, Begin::decode),
            new Codec<>(Begun::encode, Begun::decode),
            STEP);
    static final Verb<Span, Long> SYNC =
            new Verb<>(Verb.Code.REPAIR_SYNC, new Codec<>(Span::encode, Span::decode), Codec.COUNT, SPAN);
    static final Verb<Hash, List<Leaf>> HASH = new Verb<>(
            Verb.Code.REPAIR_HASH, new Codec<>(Hash::encode, Hash::decode), listOf(Leaf::encode, Leaf::decode), STEP);
    static final Verb<Fetch, Reply> FETCH =
            new Verb<>(Verb.Code.REPAIR_FETCH, new Codec<>(Fetch::encode, Fetch::decode), Reply.codec(), STEP);
    static final Verb<Mend, Nothing> MEND =
            new Verb<>(Verb.Code.REPAIR_MEND, new Codec<>(Mend::encode, Mend::decode), Codec.NOTHING, STEP);
    static final Verb<Mark, Nothing> MARK =
            new Verb<>(Verb.Code.REPAIR_MARK, new Codec<>(Mark::encode, Mark::decode), Codec.NOTHING, STEP);

    private Calls() {}

    /** One round on one table. */
    record Session(TableId table, long id) {
        void encode(Encoder out) {
            table.encode(out);
            out.i64(id);
        }

        static Session decode(Decoder in) {
            return new Session(TableId.decode(in), in.i64());
        }
    }

    /** Has a replica cut the table, and tell the sizes of its ranges. */
    record Begin(Session session, Stamp conductor, boolean forMove, List<TokenRange> ranges) {
        void encode(Encoder out) {
            session.encode(out);
            conductor.encode(out);
            out.bool(forMove).list(ranges, TokenRange::encode);
        }

        static Begin decode(Decoder in) {
            return new Begin(Session.decode(in), Stamp.decode(in), in.bool(), in.list(TokenRange::decode));
        }
    }

    /**
     * A replica's answer to {@link Begin}.
     *
     * @param cutId tells this cut from any other that the replica takes, even for the same session
     * @param floor every write made before this second that the replica will ever take is in its cut
     * @param purgedBefore it may have purged tombstones from before this second
     */
    record Begun(long cutId, long floor, long purgedBefore, List<Cut.Size> sizes) {
        void encode(Encoder out) {
            out.i64(cutId).i64(floor).i64(purgedBefore).list(sizes, Cut.Size::encode);
        }

        static Begun decode(Decoder in) {
            return new Begun(in.i64(), in.i64(), in.i64(), in.list(Cut.Size::decode));
        }
    }

    /**
     * One replica's cut in a round.
     *
     * @param cutId see {@link Begun}
     */
    record Side(HostId replica, long cutId) {
        void encode(Encoder out) {
            replica.encode(out);
            out.i64(cutId);
        }

        static Side decode(Decoder in) {
            return new Side(HostId.decode(in), in.i64());
        }
    }

    /** Has the first of the replicas make them all equal in some tokens, of about so many bytes. It answers with the bytes sent. */
    record Span(Session session, Cut.View view, TokenRange tokens, long bytes, List<Side> sides) {
        List<HostId> replicas() {
            return sides.stream().map(Side::replica).toList();
        }

        void encode(Encoder out) {
            session.encode(out);
            view.encode(out);
            tokens.encode(out);
            out.varint(bytes).list(sides, Side::encode);
        }

        static Span decode(Decoder in) {
            return new Span(
                    Session.decode(in), Cut.View.decode(in), TokenRange.decode(in), in.varint(), in.list(Side::decode));
        }
    }

    record Hash(Session session, Cut.View view, List<TokenRange> ranges, int parts) {
        void encode(Encoder out) {
            session.encode(out);
            view.encode(out);
            out.list(ranges, TokenRange::encode).varint(parts);
        }

        static Hash decode(Decoder in) {
            return new Hash(Session.decode(in), Cut.View.decode(in), in.list(TokenRange::decode), in.count());
        }
    }

    record Fetch(
            Session session,
            Cut.View view,
            TokenSet tokens,
            @Nullable Position after,
            boolean digestOnly) {
        void encode(Encoder out) {
            session.encode(out);
            view.encode(out);
            tokens.encode(out);
            out.nullable(after, Position::encode).bool(digestOnly);
        }

        static Fetch decode(Decoder in) {
            return new Fetch(
                    Session.decode(in),
                    Cut.View.decode(in),
                    TokenSet.decode(in),
                    in.nullable(Position::decode),
                    in.bool());
        }
    }

    /** @param cutId of the cut that lacks the data. In a later one, it may have been deleted and its tombstone purged. */
    record Mend(Session session, long cutId, Chunk data) {
        void encode(Encoder out) {
            session.encode(out);
            out.i64(cutId).bytes(data.bytes());
        }

        static Mend decode(Decoder in) {
            return new Mend(Session.decode(in), in.i64(), new Chunk(in.bytes()));
        }
    }

    /**
     * Tells of tokens in which all replicas are now equal, and keeps the session alive unless it is the last.
     *
     * @param cutId of the cut that was compared. If a round's calls arrive twice, the second cut has writes that were not.
     */
    record Mark(Session session, long cutId, TokenSet repaired, long purgeHorizon, boolean last) {
        void encode(Encoder out) {
            session.encode(out);
            repaired.encode(out.i64(cutId));
            out.i64(purgeHorizon).bool(last);
        }

        static Mark decode(Decoder in) {
            return new Mark(Session.decode(in), in.i64(), TokenSet.decode(in), in.i64(), in.bool());
        }
    }

    private static <T> Codec<List<T>> listOf(BiConsumer<T, Encoder> writer, Function<Decoder, T> reader) {
        return new Codec<>((items, out) -> out.list(items, writer), in -> in.list(reader));
    }
}
