package dev.ringfort.core.schema;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.HexFormat;

/** One incarnation of a table. It is drawn at random and never reused, so a dropped table's data cannot reappear. */
public record TableId(long value) implements Comparable<TableId> {
    @Override
    public int compareTo(TableId other) {
        return Long.compare(value, other.value);
    }

    public void encode(Encoder out) {
        out.i64(value);
    }

    public static TableId decode(Decoder in) {
        return new TableId(in.i64());
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(value);
    }
}
