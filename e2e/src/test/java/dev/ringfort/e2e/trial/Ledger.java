package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A table of one-row partitions with incompressible values, which may be read while it is written. A read must be at
 * least as new as what was acknowledged before it was sent. Any thread may use it, each with a client of its own.
 */
final class Ledger {
    /** A small node refuses answers, as it should, to a client that asks for a good part of its heap at once. */
    private static final int MOST_BYTES_ASKED_FOR = 2 << 20;

    private final String table;
    private final Values values;
    private final int rowBytes;

    /** A write's version is also its timestamp. */
    private final AtomicLong versions = new AtomicLong();

    private final AtomicLongArray sent;
    private final AtomicLongArray acknowledged;

    Ledger(String name, int rows, int rowBytes, long seed) {
        this.table = Client.KEYSPACE + "." + name;
        this.values = new Values(seed, 0);
        this.rowBytes = rowBytes;
        this.sent = new AtomicLongArray(rows);
        this.acknowledged = new AtomicLongArray(rows);
    }

    int rows() {
        return sent.length();
    }

    void create(Client client) {
        client.execute("CREATE TABLE " + table + " (k bigint PRIMARY KEY, v blob)");
    }

    /** Several keys make a logged batch. */
    void write(Client client, DefaultConsistencyLevel level, Consumer<Reply> callback, int... keys) {
        long version = versions.incrementAndGet();
        IntStream.of(keys).forEach(key -> sent.accumulateAndGet(key, version, Math::max));
        List<List<ByteBuffer>> bindings = IntStream.of(keys)
                .mapToObj(key -> List.of(Values.bigint(key), values.of(key, version, rowBytes)))
                .toList();
        Request request = Request.batch("INSERT INTO " + table + " (k, v) VALUES (?, ?)", version, bindings);
        client.send(request.at(level).withBatchLog(), reply -> {
            if (reply instanceof Reply.Done) {
                IntStream.of(keys).forEach(key -> acknowledged.accumulateAndGet(key, version, Math::max));
            }
            callback.accept(reply);
        });
    }

    /** A wrong answer is a violation; a failure is for the callback to judge. */
    void read(Client client, DefaultConsistencyLevel level, Consumer<Reply> callback, int key) {
        long least = acknowledged.get(key);
        client.send(Request.read("SELECT v FROM " + table + " WHERE k = ?", level, Values.bigint(key)), reply -> {
            if (reply instanceof Reply.Done done) {
                check(key, least, done.rows(), level);
            }
            callback.accept(reply);
        });
    }

    void checkEveryRow(Client client, DefaultConsistencyLevel level) {
        int rowsAtOnce = Math.max(1, MOST_BYTES_ASKED_FOR / rowBytes);
        for (int key = 0; key < rows(); key++) {
            read(client, level, reply -> reply.orViolation("a read at " + level), key);
            if ((key + 1) % rowsAtOnce == 0) {
                client.drain();
            }
        }
        client.drain();
    }

    private void check(int key, long least, List<List<ByteBuffer>> found, DefaultConsistencyLevel level) {
        long version = found.isEmpty() ? 0 : Values.versionOf(found.getFirst().getFirst());
        if (version < least) {
            throw new Violation(
                    "a read at %s of row %d of %s gave version %d, though %d had been acknowledged",
                    level, key, table, version, least);
        }
        if (!found.isEmpty()
                && (version > sent.get(key) || !found.equals(List.of(List.of(values.of(key, version, rowBytes)))))) {
            throw new Violation("a read at %s of row %d of %s gave what was never written", level, key, table);
        }
    }
}
