package dev.ringfort.cql.write;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.type.Numbers;

/**
 * When a statement's cells are written, and for how long.
 *
 * @param requestTimestamp the client's or else the coordinator's, whatever USING TIMESTAMP says
 * @param statement how many came before it in the request
 */
record Stamp(long timestamp, int ttl, long now, long requestTimestamp, int statement, boolean conditional) {
    /** Of a partition or a range. As in Cassandra, that of a conditional batch spares the batch's own rows. */
    Deletion deletion() {
        return new Deletion(conditional ? timestamp - 1 : timestamp, now);
    }

    void write(int column, Bytes value, CellWriter out) {
        out.value(column, Bytes.EMPTY, value, timestamp, ttl, now);
    }

    /** See {@link Cells#SPELLING}. Rounding the expiry up keeps the cells of a row that is often written few. */
    void writeSpelling(Bytes spelling, CellWriter out) {
        if (ttl == 0) {
            write(Cells.SPELLING, spelling, out);
            return;
        }
        long step = Math.max(1, Integer.highestOneBit(ttl) / 4);
        long expiry = Math.ceilDiv(now + ttl, step) * step;
        out.value(Cells.SPELLING, Numbers.ofLong(expiry), spelling, timestamp, (int) (expiry - now), now);
    }
}
