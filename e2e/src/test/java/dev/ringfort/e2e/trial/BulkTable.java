package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** A large table of one-row partitions, with the keys 0, 1, 2 and on. It keeps one byte a row. For one thread. */
final class BulkTable {
    static final String NAME = "bulk";
    static final int ROWS_IN_A_BATCH = 50;

    private static final String TABLE = Client.KEYSPACE + "." + NAME;
    private static final String INSERT = "INSERT INTO " + TABLE + " (k, v) VALUES (?, ?)";
    private static final String SELECT = "SELECT v FROM " + TABLE + " WHERE k = ?";

    private final Values values;
    private final int rowBytes;
    private final SplittableRandom random;
    private final long microsPerRow;
    private long timestamp;
    private byte[] versions = new byte[0];

    /** The client's clock starts at {@code start}, and moves on by {@code perRow} with each row that is written. */
    BulkTable(Values values, int rowBytes, SplittableRandom random, Instant start, Duration perRow) {
        this.values = values;
        this.rowBytes = rowBytes;
        this.random = random;
        this.timestamp = ChronoUnit.MICROS.between(Instant.EPOCH, start);
        this.microsPerRow = Math.max(1, TimeUnit.MICROSECONDS.convert(perRow));
    }

    int rows() {
        return versions.length;
    }

    void create(Client client, Strategy strategy) {
        client.execute("CREATE TABLE " + TABLE + " (k bigint PRIMARY KEY, v blob) WITH " + strategy.withDefaults());
    }

    /** Adds rows in batches until there are so many. */
    void growTo(Client client, int rows) {
        int first = rows();
        versions = Arrays.copyOf(versions, rows);
        for (int key = first; key < rows; key += ROWS_IN_A_BATCH) {
            write(client, IntStream.range(key, Math.min(rows, key + ROWS_IN_A_BATCH)));
        }
        client.drain();
    }

    /** Overwrites uniformly random rows. Those of one request differ, as they share a timestamp. */
    void overwrite(Client client, long count, int rowsInARequest) {
        int step = Math.min(rowsInARequest, rows());
        for (long done = 0; done < count; done += step) {
            write(client, random.ints(0, rows()).distinct().limit(step));
        }
        client.drain();
    }

    /** Reads and checks uniformly random rows. */
    void read(Client client, int count) {
        for (int i = 0; i < count; i++) {
            int key = random.nextInt(rows());
            client.send(Request.read(SELECT, DefaultConsistencyLevel.ONE, Values.bigint(key)), reply -> {
                List<List<ByteBuffer>> found = reply.orViolation("a read").rows();
                if (found.size() != 1 || !value(key).equals(found.getFirst().getFirst())) {
                    throw new Violation(
                            "row %d should be its version %d, and the read gave the versions %s",
                            key,
                            Byte.toUnsignedInt(versions[key]),
                            found.stream()
                                    .map(row -> Values.versionOf(row.getFirst()))
                                    .toList());
                }
            });
        }
        client.drain();
    }

    private void write(Client client, IntStream keys) {
        List<List<ByteBuffer>> bindings = new ArrayList<>();
        keys.forEach(key -> {
            versions[key]++;
            bindings.add(List.of(Values.bigint(key), value(key)));
        });
        timestamp += microsPerRow * bindings.size();
        client.send(Request.batch(INSERT, timestamp, bindings), reply -> reply.orViolation("a write"));
    }

    private ByteBuffer value(int key) {
        return values.of(key, Byte.toUnsignedInt(versions[key]), rowBytes);
    }
}
