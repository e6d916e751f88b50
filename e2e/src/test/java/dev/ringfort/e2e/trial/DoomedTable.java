package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A table whose rows are all written and then all deleted. Whatever a node keeps of it after that is tombstones, so
 * {@code tablestats} shows whether they have been purged.
 */
final class DoomedTable {
    static final int PARTITIONS = 300;
    static final int ROWS_IN_A_PARTITION = 4;

    private static final String NAME = "doomed";
    private static final String TABLE = Client.KEYSPACE + "." + NAME;
    private static final long WRITTEN = 1;
    private static final long DELETED = 2;

    private DoomedTable() {}

    static void createAndFill(Client client) {
        client.execute("CREATE TABLE " + TABLE + " (p bigint, c bigint, PRIMARY KEY (p, c)) WITH gc_grace_seconds = 1"
                + " AND compaction = {'class': 'SizeTieredCompactionStrategy', 'tombstone_compaction_interval': 0}");
        for (int p = 0; p < PARTITIONS; p++) {
            send(client, Request.batch("INSERT INTO " + TABLE + " (p, c) VALUES (?, ?)", WRITTEN, keys(p)));
        }
        client.drain();
    }

    /** A third of the partitions go whole, a third by a range, and a third row by row. */
    static void deleteAll(Client client, DefaultConsistencyLevel level) {
        String delete = "DELETE FROM " + TABLE + " WHERE p = ?";
        for (int p = 0; p < PARTITIONS; p++) {
            Request request = switch (p % 3) {
                case 0 -> Request.write(delete, DELETED, Values.bigint(p));
                case 1 -> Request.write(delete + " AND c >= 0", DELETED, Values.bigint(p));
                default -> Request.batch(delete + " AND c = ?", DELETED, keys(p));
            };
            send(client, request.at(level));
        }
        client.drain();
    }

    static void checkEmpty(Client client, DefaultConsistencyLevel level) {
        client.page(Request.read("SELECT p, c FROM " + TABLE, level), reply -> {
            int rows = reply.orViolation("a read at " + level).rows().size();
            if (rows > 0) {
                throw new Violation("%d deleted rows of %s are back at %s", rows, TABLE, level);
            }
        });
        client.drain();
    }

    static long partitionsOnDisk(Node node) {
        return node.admin().stats(NAME).partitions();
    }

    private static List<List<ByteBuffer>> keys(int partition) {
        return IntStream.range(0, ROWS_IN_A_PARTITION)
                .mapToObj(c -> List.of(Values.bigint(partition), Values.bigint(c)))
                .toList();
    }

    private static void send(Client client, Request request) {
        client.send(request, reply -> reply.orViolation("a write at " + request.level()));
    }
}
