package dev.ringfort.core.schema;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/**
 * A column that a table once had. Its cells may still be on disk. If it is added again, it has the same id, and only
 * cells with a later timestamp than the drop count.
 *
 * @param droppedAt in microseconds since 1970
 */
public record DroppedColumn(Column column, long droppedAt) {
    void encode(Encoder out) {
        column.encode(out);
        out.i64(droppedAt);
    }

    static DroppedColumn decode(Decoder in) {
        return new DroppedColumn(Column.decode(in), in.i64());
    }
}
