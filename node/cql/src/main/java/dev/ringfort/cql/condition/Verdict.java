package dev.ringfort.cql.condition;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.ColumnSpec;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.ResultMetadata;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether a conditional write was applied, and if not, the values that stood in its way. The receipt of an idempotency key
 * holds one, so this is a stored format.
 *
 * <pre>
 * verdict = applied:u8 columns:list(name:text type) rows:varint the rows as the protocol has them
 * </pre>
 */
public record Verdict(Bytes bytes) {
    static final Verdict APPLIED = of(true, List.of(), List.of(List.of()));

    static Verdict refused(List<Column> columns, List<List<@Nullable Bytes>> rows) {
        return rows.isEmpty() ? of(false, List.of(), List.of(List.of())) : of(false, columns, rows);
    }

    private static Verdict of(boolean applied, List<Column> columns, List<List<@Nullable Bytes>> rows) {
        Encoder out = new Encoder()
                .bool(applied)
                .list(columns, (column, to) -> column.type().encode(to.text(column.name())))
                .varint(rows.size());
        for (List<@Nullable Bytes> row : rows) {
            Parts.write(Numbers.of(applied ? 1 : 0, 1), out);
            row.forEach(value -> Parts.write(value, out));
        }
        return new Verdict(out.toBytes());
    }

    public boolean isApplied() {
        return new Decoder(bytes).bool();
    }

    public Result asResult(Table table) {
        var in = new Decoder(bytes.slice(1, bytes.length()));
        List<ColumnSpec> columns =
                new ArrayList<>(List.of(new ColumnSpec(table.keyspace(), table.name(), "[applied]", Scalar.BOOLEAN)));
        columns.addAll(in.list(from -> new ColumnSpec(table.keyspace(), table.name(), from.text(), Type.decode(from))));
        return new Result.Rows(ResultMetadata.of(columns), in.count(), in.rest(), null);
    }
}
