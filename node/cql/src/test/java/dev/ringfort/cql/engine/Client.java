package dev.ringfort.cql.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.cluster.access.Login;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.sim.SimulatedScheduler;
import dev.ringfort.core.sim.Simulation;
import dev.ringfort.cql.api.Hasher;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Session;
import dev.ringfort.cql.api.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A session on a {@link MemoryCluster}, using the keyspace {@code ks}, whose calls wait for their answers. */
final class Client {
    static final Options PLAIN = Options.of(Level.LOCAL_ONE, Values.NONE);

    final Simulation simulation = new Simulation(1);
    final MemoryCluster cluster = new MemoryCluster();
    final Session session = newSession();

    Client(String... setup) {
        run("CREATE KEYSPACE ks WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 1}");
        run("USE ks");
        Stream.of(setup).forEach(this::run);
    }

    /** On an engine of its own, as after a restart. */
    Session newSession() {
        return newSession(64 << 20);
    }

    Session newSession(long readBytes) {
        return newSession(newEngine(readBytes), null);
    }

    Engine newEngine(long readBytes) {

        return new Engine(
                cluster,
                simulation.clock(),
                simulation.random(),
                new QuickHasher(),
                9042,
                "1.2.3",
                readBytes,
                Mutation.LARGEST,
                false);
    }

    Session newSession(Engine engine, Login login) {
        return engine.newSession(
                new SimulatedScheduler(simulation).requestLoops().getFirst(), login);
    }

    static Options with(Bytes... values) {
        return Options.of(Level.LOCAL_ONE, Values.of(values));
    }

    @CanIgnoreReturnValue
    Result run(String cql, Bytes... values) {
        return run(cql, with(values));
    }

    @CanIgnoreReturnValue
    Result run(String cql, Options options) {
        return simulation.await(session.query(cql, options));
    }

    Result.Prepared prepare(String cql) {
        return (Result.Prepared) simulation.await(session.prepare(cql, null));
    }

    @CanIgnoreReturnValue
    Result execute(Result.Prepared statement, Options options) {
        return simulation.await(session.execute(statement.id(), options));
    }

    List<String> rows(String cql, Bytes... values) {
        return Shown.rows((Result.Rows) run(cql, values));
    }

    /** Every row of a prepared query, fetched in pages. */
    List<String> pagedRows(String cql, int pageSize) {
        Result.Prepared statement = prepare(cql);
        List<String> rows = new ArrayList<>();
        Bytes state = null;
        do {
            var page = (Result.Rows) execute(statement, PLAIN.paged(pageSize, state));
            assertThat(page.count()).isLessThanOrEqualTo(pageSize);
            rows.addAll(Shown.rows(page));
            assertThat(rows).hasSizeLessThan(100_000);
            state = page.pagingState();
        } while (state != null);
        return rows;
    }

    private static final class QuickHasher implements Hasher {
        @Override
        public Optional<String> flawOf(String password) {
            return password.isEmpty() ? Optional.of("it is empty") : Optional.empty();
        }

        @Override
        public CompletableFuture<String> hash(String password) {
            return completedFuture("hash " + password.hashCode());
        }
    }
}
