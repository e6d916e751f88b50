package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** So many tables, with a few rows in each. */
record ManyTables(Values values, int count) {
    private static final int ROWS = 3;
    private static final int ROW_BYTES = 100;

    void write(Client client) {
        for (int table = 0; table < count; table++) {
            client.execute("CREATE TABLE " + name(table) + " (p bigint, c bigint, v blob, PRIMARY KEY (p, c))");
        }
        for (int table = 0; table < count; table++) {
            String insert = "INSERT INTO " + name(table) + " (p, c, v) VALUES (0, ?, ?)";
            client.send(
                    Request.batch(insert, QueryOptions.NO_DEFAULT_TIMESTAMP, rows(table)),
                    reply -> reply.orViolation(insert));
        }
        client.drain();
    }

    void read(Client client) {
        for (int table = 0; table < count; table++) {
            String select = "SELECT c, v FROM " + name(table) + " WHERE p = 0";
            List<List<ByteBuffer>> expected = rows(table);
            client.send(Request.read(select, DefaultConsistencyLevel.ONE), reply -> {
                if (!reply.orViolation(select).rows().equals(expected)) {
                    throw new Violation("%s does not give the rows that were written", select);
                }
            });
        }
        client.drain();
    }

    private List<List<ByteBuffer>> rows(int table) {
        return IntStream.range(0, ROWS)
                .mapToObj(row -> List.of(Values.bigint(row), values.of(table, row, ROW_BYTES)))
                .toList();
    }

    private static String name(int table) {
        return Client.KEYSPACE + ".small" + table;
    }
}
