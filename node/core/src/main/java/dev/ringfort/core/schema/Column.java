package dev.ringfort.core.schema;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.type.Type;

/**
 * A column of a table.
 *
 * @param id names the column in stored cells; it survives a rename and is never given to another column of the table
 * @param descending whether a clustering column is stored from its greatest value to its least
 */
public record Column(int id, String name, Type type, Kind kind, boolean descending) {
    /** In the order in which {@code SELECT *} shows them. */
    public enum Kind {
        PARTITION_KEY,
        CLUSTERING,
        STATIC,
        REGULAR
    }

    public boolean isPrimaryKey() {
        return kind == Kind.PARTITION_KEY || kind == Kind.CLUSTERING;
    }

    public Column withName(String next) {
        return new Column(id, next, type, kind, descending);
    }

    public Column withType(Type next) {
        return new Column(id, name, next, kind, descending);
    }

    void encode(Encoder out) {
        type.encode(out.varint(id).text(name));
        out.constant(kind).bool(descending);
    }

    static Column decode(Decoder in) {
        return new Column(in.count(), in.text(), Type.decode(in), in.constant(Kind.class), in.bool());
    }
}
