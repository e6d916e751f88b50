package dev.ringfort.core.schema;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.type.Identifiers;
import java.util.Locale;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * An index of one column of a table.
 *
 * @param id names its files, and is never reused
 * @param column the column's id
 * @param className as the statement spelled it after USING; null for a plain index
 */
public record Index(
        TableId id,
        String name,
        int column,
        Aspect aspect,
        @Nullable String className,
        SortedMap<String, String> options) {
    /** What it lists of the column. */
    public enum Aspect {
        /** Of a column that is no collection. */
        VALUE,
        /** A frozen collection as one value. */
        FULL,
        KEYS,
        VALUES,
        ENTRIES
    }

    public boolean isPlain() {
        return className == null;
    }

    /** As CQL writes it between the parentheses. */
    public String target(Table table) {
        String quoted = Identifiers.cql(table.column(column).name());
        return aspect == Aspect.VALUE ? quoted : aspect.name().toLowerCase(Locale.ROOT) + "(" + quoted + ")";
    }

    void encode(Encoder out) {
        id.encode(out);
        out.text(name).varint(column).constant(aspect).nullable(className, (text, to) -> to.text(text));
        ByName.encode(out, options, (value, to) -> to.text(value));
    }

    static Index decode(Decoder in) {
        return new Index(
                TableId.decode(in),
                in.text(),
                in.count(),
                in.constant(Aspect.class),
                in.nullable(Decoder::text),
                ByName.decode(in, Decoder::text));
    }
}
