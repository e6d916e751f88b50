package dev.ringfort.e2e.kubernetes;

import static com.datastax.oss.driver.api.core.ConsistencyLevel.LOCAL_QUORUM;
import static dev.ringfort.e2e.kubernetes.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A client that never stops: it inserts, overwrites and deletes rows at LOCAL_QUORUM, and checks every read against what
 * was acknowledged. It retries nothing itself, so any error that the driver's default policy lets through ends it.
 *
 * <p>Its own thread and the test's take turns through this object's lock.
 */
final class Traffic implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Traffic.class);

    /** It shares two cores with a whole cluster. */
    private static final Duration PAUSE = Duration.ofMillis(40);

    private static final int FIRST_ROWS = 500;
    private static final int ROUNDS_BETWEEN_STEPS = 25;

    private final Map<Integer, Integer> acknowledged = new HashMap<>();
    private final Random random = new Random(1);
    private final AtomicInteger rounds = new AtomicInteger();
    private final CompletableFuture<Void> running;
    private volatile boolean closed;
    private Client client;
    private int ids;

    private record Client(
            CqlSession session, PreparedStatement write, PreparedStatement delete, PreparedStatement read) {
        static Client of(CqlSession session) {
            return new Client(
                    session,
                    session.prepare(statement("UPDATE app.stock SET version = ? WHERE id = ?")),
                    session.prepare(statement("DELETE FROM app.stock WHERE id = ?")),
                    session.prepare(statement("SELECT version FROM app.stock WHERE id = ?")));
        }
    }

    /** Takes over the session. */
    Traffic(CqlSession session) {
        session.execute("CREATE TABLE app.stock (id int PRIMARY KEY, version int)");
        client = Client.of(session);
        while (ids < FIRST_ROWS) {
            write(ids++);
        }
        running = CompletableFuture.runAsync(
                this::run, task -> Thread.ofPlatform().daemon().start(task));
    }

    /** Goes on through another session, as an application does that is moved to another datacenter. */
    void moveTo(CqlSession session) {
        Client next = Client.of(session);
        synchronized (this) {
            client.session().close();
            client = next;
        }
    }

    /** Fails with the first error or stale read, if there has been one, and compares the whole table. */
    void assertUndisturbed() {
        int enough = rounds.get() + ROUNDS_BETWEEN_STEPS;
        await("the traffic goes on").until(() -> running.isDone() || rounds.get() >= enough);
        running.getNow(null);
        synchronized (this) {
            Map<Integer, Integer> stored = new HashMap<>();
            client.session()
                    .execute(statement("SELECT id, version FROM app.stock"))
                    .forEach(row -> stored.put(row.getInt("id"), row.getInt("version")));
            assertThat(stored).containsExactlyInAnyOrderEntriesOf(acknowledged);
        }
    }

    int rounds() {
        return rounds.get();
    }

    private void run() {
        try {
            while (!closed) {
                round();
                Thread.sleep(PAUSE);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | AssertionError e) {
            LOG.error("The traffic has failed: {}", e.toString());
            throw e;
        }
    }

    private synchronized void round() {
        int id = random.nextInt(3) == 0 ? ids++ : random.nextInt(ids);
        if (random.nextInt(8) == 0) {
            client.session().execute(client.delete().bind(id));
            acknowledged.remove(id);
        } else {
            write(id);
        }
        check(id);
        check(random.nextInt(ids));
        rounds.incrementAndGet();
    }

    private void write(int id) {
        int version = random.nextInt();
        client.session().execute(client.write().bind(version, id));
        acknowledged.put(id, version);
    }

    private void check(int id) {
        Row row = client.session().execute(client.read().bind(id)).one();
        assertThat(row == null ? null : (Integer) row.getInt("version"))
                .as("row %d", id)
                .isEqualTo(acknowledged.get(id));
    }

    private static SimpleStatement statement(String cql) {
        return SimpleStatement.newInstance(cql)
                .setConsistencyLevel(LOCAL_QUORUM)
                .setIdempotent(true);
    }

    @Override
    public void close() {
        closed = true;
        synchronized (this) {
            client.session().close();
        }
    }
}
