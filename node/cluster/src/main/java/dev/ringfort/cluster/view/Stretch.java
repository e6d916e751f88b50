package dev.ringfort.cluster.view;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.schema.TableId;
import org.jspecify.annotations.Nullable;

/**
 * What is left to go through of one range of tokens, for one view.
 *
 * @param after null if nothing has been done yet
 */
record Stretch(
        TableId view,
        Task task,
        TokenRange tokens,
        @Nullable Position after) {
    enum Task {
        /** Write the view's row for each of the base's. */
        BUILD,
        /** Look each row of the base up in the view. */
        FIND_MISSING,
        /** Look each row of the view up in the base. */
        FIND_GHOSTS
    }

    Stretch from(Position position) {
        return new Stretch(view, task, tokens, position);
    }

    void encode(Encoder out) {
        view.encode(out);
        tokens.encode(out.constant(task));
        out.nullable(after, Position::encode);
    }

    static Stretch decode(Decoder in) {
        return new Stretch(
                TableId.decode(in), in.constant(Task.class), TokenRange.decode(in), in.nullable(Position::decode));
    }
}
