package dev.ringfort.core.index;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.schema.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the next {@link Hits} of each criterion.
 *
 * @param tokens not empty
 * @param after where an earlier search ended, or null to start
 * @param wantedHits after how many of them an answer may end
 */
public record Search(
        TableId table,
        TokenSet tokens,
        List<Criterion> criteria,
        @Nullable Position after,
        int wantedHits) {
    public Search within(TokenSet part) {
        return new Search(table, part, criteria, after, wantedHits);
    }

    /** All hits come after this. */
    public Position start() {
        Position first = Position.past(tokens.ranges().getFirst().start(), Direction.FORWARD);
        return after != null && first.isBefore(after, Direction.FORWARD) ? after : first;
    }

    public void encode(Encoder out) {
        table.encode(out);
        tokens.encode(out);
        out.list(criteria, Criterion::encode).nullable(after, Position::encode).varint(wantedHits);
    }

    public static Search decode(Decoder in) {
        return new Search(
                TableId.decode(in),
                TokenSet.decode(in),
                in.list(Criterion::decode),
                in.nullable(Position::decode),
                in.count());
    }
}
