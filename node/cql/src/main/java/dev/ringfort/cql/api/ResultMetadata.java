package dev.ringfort.cql.api;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import java.util.List;
import java.util.UUID;

/**
 * The columns of a statement's rows; none if it returns no rows. A plan hands out the same instance every time.
 *
 * @param id the same on every node for the same columns
 */
public record ResultMetadata(List<ColumnSpec> columns, Bytes id) {
    public static final ResultMetadata NONE = of(List.of());

    public static ResultMetadata of(List<ColumnSpec> columns) {
        Encoder out = new Encoder().list(columns, (column, to) -> column.type().encode(to.text(column.name())));
        UUID digest = UUID.nameUUIDFromBytes(out.toBytes().toArray());
        return new ResultMetadata(
                List.copyOf(columns), new Encoder(16).uuid(digest).toBytes());
    }
}
