package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Tables under random writes and deletes, and the check that a node has just what it acknowledged. For one thread. */
final class Model {
    /** Timestamps lie this far apart, so that a trial passes through many one-minute windows. */
    private static final long MICROS_BETWEEN_CHANGES = 1000;

    private final List<ModelTable> tables;
    private final SplittableRandom random;
    private final long firstTimestamp =
            ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now().minus(Duration.ofDays(1)));
    private DefaultConsistencyLevel writeLevel = DefaultConsistencyLevel.ALL;
    private long changes;
    private long acknowledged;

    Model(int tableCount, SplittableRandom random) {
        var values = new Values(random.nextLong(), 0.5);
        this.tables = IntStream.range(0, tableCount)
                .mapToObj(index -> new ModelTable(index, values))
                .toList();
        this.random = random;
    }

    long changes() {
        return changes;
    }

    long acknowledged() {
        return acknowledged;
    }

    List<String> tableNames() {
        return tables.stream().map(ModelTable::name).toList();
    }

    /** Sets the level of the changes that follow. */
    void writeAt(DefaultConsistencyLevel level) {
        writeLevel = level;
    }

    void create(Client client, int replicas) {
        client.createKeyspace(replicas);
        tables.forEach(table -> client.execute(table.definition()));
    }

    /** Sends one change. If it is not acknowledged it may go either way, and its reply is passed on. */
    void change(Client client, Consumer<Reply> onFailure) {
        ModelTable table = tables.get(random.nextInt(tables.size()));
        changes++;
        send(client, table, table.randomChange(changes, timestamp(), random), onFailure);
    }

    /** Makes so many changes, which must all be acknowledged. */
    void change(Client client, int count) {
        for (int i = 0; i < count; i++) {
            change(client, reply -> reply.orViolation("a write"));
        }
        client.drain();
    }

    /** Writes one row after all that was sent before, and returns its value, by which it can be found in a file. */
    ByteBuffer writeLandmark(Client client) {
        client.drain();
        ModelTable table = tables.getFirst();
        int row = table.partitions() - 1 - random.nextInt(table.partitions() / 2);
        changes++;
        send(client, table, table.write(changes, timestamp(), row, true), reply -> reply.orViolation("a write"));
        client.drain();
        return table.value(row, changes);
    }

    /** Scans every table, and then reads a share of the partitions one by one. A wrong answer is a violation. */
    void check(Client client, DefaultConsistencyLevel level, double share, Consumer<Reply> onFailure) {
        for (ModelTable table : tables) {
            table.scan(client, level, onFailure);
            client.drain();
        }
        for (ModelTable table : tables) {
            for (int partition = 0; partition < table.partitions(); partition++) {
                if (random.nextDouble() < share) {
                    table.readPartition(client, level, partition, random.nextBoolean(), onFailure);
                }
            }
            client.drain();
        }
    }

    /** The same, when every read must succeed. */
    void check(Client client, DefaultConsistencyLevel level, double share) {
        check(client, level, share, reply -> reply.orViolation("a read at " + level));
    }

    /** Asks only that each table can be read through, whatever it holds. */
    void checkReadable(Client client) {
        tables.forEach(table -> client.execute("SELECT count(*) FROM " + table.name()));
    }

    private void send(Client client, ModelTable table, ModelTable.Change change, Consumer<Reply> onFailure) {
        client.send(change.request().at(writeLevel), reply -> {
            if (reply instanceof Reply.Done) {
                acknowledged++;
                table.acknowledged(change);
            } else {
                table.unanswered(change);
                onFailure.accept(reply);
            }
        });
    }

    private long timestamp() {
        return firstTimestamp + changes * MICROS_BETWEEN_CHANGES;
    }
}
