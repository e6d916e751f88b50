package dev.ringfort.cluster.view;

import dev.ringfort.cluster.coordination.Doubts;
import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Nothing;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.schema.TableId;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What nodes say to each other about views. */
final class Calls {
    /** Has a node go through the next page of a stretch. */
    static final Verb<Step, Stepped> STEP = new Verb<>(
            Verb.Code.VIEW_STEP,
            new Codec<>(Step::encode, Step::decode),
            new Codec<>(Stepped::encode, Stepped::decode),
            Duration.ofSeconds(60));

    /** Tells the steward of tables whose views may have missed a change. */
    static final Verb<List<TableId>, Nothing> DOUBT = new Verb<>(
            Verb.Code.VIEW_DOUBT,
            new Codec<>((tables, out) -> out.list(tables, TableId::encode), in -> in.list(TableId::decode)),
            Codec.NOTHING,
            Duration.ofSeconds(5));

    /** See {@link Doubts#isSweeping}. */
    static final Verb<Nothing, Boolean> SWEEPING = new Verb<>(
            Verb.Code.VIEW_SWEEPING,
            Codec.NOTHING,
            new Codec<>((sweeping, out) -> out.bool(sweeping), Decoder::bool),
            Duration.ofSeconds(5));

    private Calls() {}

    record Step(Stamp steward, Stretch stretch) {
        void encode(Encoder out) {
            steward.encode(out);
            stretch.encode(out);
        }

        static Step decode(Decoder in) {
            return new Step(Stamp.decode(in), Stretch.decode(in));
        }
    }

    /** @param end null if the stretch is done */
    record Stepped(@Nullable Position end, boolean mendedAny) {
        void encode(Encoder out) {
            out.nullable(end, Position::encode).bool(mendedAny);
        }

        static Stepped decode(Decoder in) {
            return new Stepped(in.nullable(Position::decode), in.bool());
        }
    }
}
