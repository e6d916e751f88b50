package dev.ringfort.cql.write;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Deletion;

/**
 * When a statement's cells are written, and for how long.
 *
 * @param requestTimestamp the client's or else the coordinator's, whatever USING TIMESTAMP says
 * @param statement how many came before it in the request
 */
record Stamp(long timestamp, int ttl, long now, long requestTimestamp, int statement) {
    Deletion deletion() {
        return new Deletion(timestamp, now);
    }

    void write(int column, Bytes value, CellWriter out) {
        out.value(column, Bytes.EMPTY, value, timestamp, ttl, now);
    }
}
