package dev.ringfort.cql.write;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Deletion;

/** When a statement's cells are written, and for how long. */
record Stamp(long timestamp, int ttl, long now) {
    Deletion deletion() {
        return new Deletion(timestamp, now);
    }

    void write(int column, Bytes value, CellWriter out) {
        out.value(column, Bytes.EMPTY, value, timestamp, ttl, now);
    }
}
