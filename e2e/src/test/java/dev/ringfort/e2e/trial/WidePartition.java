package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/** One partition with so many rows, in a table of its own. */
record WidePartition(Values values, int rowBytes, long rows) {
    private static final String TABLE = Client.KEYSPACE + ".wide";

    void write(Client client) {
        client.execute("CREATE TABLE " + TABLE + " (p bigint, c bigint, v blob, PRIMARY KEY (p, c))");
        for (long first = 0; first < rows; first += BulkTable.ROWS_IN_A_BATCH) {
            List<List<ByteBuffer>> bindings = LongStream.range(first, Math.min(rows, first + BulkTable.ROWS_IN_A_BATCH))
                    .mapToObj(this::row)
                    .toList();
            client.send(
                    Request.batch(
                            "INSERT INTO " + TABLE + " (p, c, v) VALUES (0, ?, ?)",
                            QueryOptions.NO_DEFAULT_TIMESTAMP,
                            bindings),
                    reply -> reply.orViolation("a write to the wide partition"));
        }
        client.drain();
    }

    /** Pages through all of it, and checks each row and its place. */
    void read(Client client, boolean reversed) {
        String cql = "SELECT c, v FROM " + TABLE + " WHERE p = 0" + (reversed ? " ORDER BY c DESC" : "");
        var seen = new AtomicLong();
        client.page(Request.read(cql, DefaultConsistencyLevel.ONE), reply -> {
            for (List<ByteBuffer> found : reply.orViolation(cql).rows()) {
                long place = seen.getAndIncrement();
                long expected = reversed ? rows - 1 - place : place;
                if (!row(expected).equals(found)) {
                    throw new Violation(
                            "%s gives a wrong row, with c = %d, in place of row %d",
                            cql, Values.number(found.getFirst()), expected);
                }
            }
        });
        client.drain();
        if (seen.get() != rows) {
            throw new Violation("%s gives %,d rows of %,d", cql, seen.get(), rows);
        }
    }

    private List<ByteBuffer> row(long clustering) {
        return List.of(Values.bigint(clustering), values.of(clustering, 1, rowBytes));
    }
}
