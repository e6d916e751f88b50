package dev.ringfort.cql.weak;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.ResultMetadata;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link Question}. The node that worked it out may have had a newer schema, so it says what it is of.
 *
 * @param columns the id of the {@link ResultMetadata}
 */
public record KeptRows(
        TableId table,
        Bytes columns,
        int count,
        Bytes data,
        @Nullable Bytes pagingState,
        List<String> warnings) {
    public static KeptRows of(TableId table, Result.Rows rows, Collection<String> warnings) {
        return new KeptRows(
                table, rows.metadata().id(), rows.count(), rows.data(), rows.pagingState(), List.copyOf(warnings));
    }

    public Bytes toBytes() {
        var out = new Encoder(data.length() + 128);
        table.encode(out);
        return out.bytes(columns)
                .varint(count)
                .bytes(data)
                .nullable(pagingState, (state, to) -> to.bytes(state))
                .list(warnings, (warning, to) -> to.text(warning))
                .toBytes();
    }

    public static KeptRows decode(Bytes answer) {
        var in = new Decoder(answer);
        return new KeptRows(
                TableId.decode(in),
                in.bytes(),
                in.count(),
                in.bytes(),
                in.nullable(Decoder::bytes),
                in.list(Decoder::text));
    }
}
