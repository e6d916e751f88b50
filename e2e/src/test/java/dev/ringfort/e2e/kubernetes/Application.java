package dev.ringfort.e2e.kubernetes;

import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD;
import static com.datastax.oss.driver.api.core.config.DefaultDriverOption.REQUEST_TIMEOUT;
import static dev.ringfort.e2e.kubernetes.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.servererrors.ReadTimeoutException;
import com.datastax.oss.driver.api.core.servererrors.UnavailableException;
import com.datastax.oss.driver.api.core.servererrors.WriteTimeoutException;
import io.fabric8.kubernetes.api.model.Pod;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A user's program in one datacenter: the Apache Java driver, keeping sales in the keyspace {@code app}. */
final class Application implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    /** On a busy machine a healthy replica may answer late. A timeout is retried; Unavailable never is. */
    private static final int ATTEMPTS = 3;

    private final CqlSession session;
    private final String datacenter;
    private final Ledger ledger;

    Application(String datacenter, List<Pod> contactPoints, Login login, Ledger ledger) {
        this.datacenter = datacenter;
        this.ledger = ledger;
        this.session = connect(datacenter, contactPoints, login);
    }

    /** A session with the driver's default policies, and timeouts that suit a busy machine. */
    static CqlSession connect(String datacenter, List<Pod> contactPoints, Login login) {
        return builder(datacenter, contactPoints)
                .withSslContext(login.tls())
                .withAuthCredentials(login.account().username(), login.account().password())
                .build();
    }

    static CqlSessionBuilder builder(String datacenter, List<Pod> contactPoints) {
        return CqlSession.builder()
                .addContactPoints(contactPoints.stream()
                        .map(pod -> new InetSocketAddress(
                                InetAddress.ofLiteral(pod.getStatus().getPodIP()), 9042))
                        .toList())
                .withLocalDatacenter(datacenter)
                .withConfigLoader(DriverConfigLoader.programmaticBuilder()
                        .withDuration(REQUEST_TIMEOUT, TIMEOUT)
                        .withDuration(CONNECTION_INIT_QUERY_TIMEOUT, TIMEOUT)
                        .withDuration(CONTROL_CONNECTION_TIMEOUT, TIMEOUT)
                        .withDuration(METADATA_SCHEMA_REQUEST_TIMEOUT, TIMEOUT)
                        .withInt(NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                        .withInt(NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                        .build());
    }

    Metadata metadata() {
        return session.getMetadata();
    }

    void createTable() {
        session.execute("CREATE TABLE app.sales (id int PRIMARY KEY, item text)");
    }

    /** Writes new sales, all of which must be acknowledged. */
    List<Sale> write(int count, ConsistencyLevel level) {
        return Stream.generate(() -> write(level)).limit(count).toList();
    }

    void writeUntilFailure(ConsistencyLevel level) {
        while (true) {
            write(level);
        }
    }

    private Sale write(ConsistencyLevel level) {
        Sale sale = ledger.newSale();
        execute(insert(sale, level));
        ledger.acknowledged(sale, level);
        return sale;
    }

    void assertReads(List<Sale> sales, ConsistencyLevel level) {
        assertThat(sales).isNotEmpty();
        for (Sale sale : sales) {
            assertThat(read(sale, level))
                    .as("%s at %s in %s", sale, level, datacenter)
                    .contains(sale);
        }
    }

    Optional<Sale> read(Sale sale, ConsistencyLevel level) {
        return Optional.ofNullable(execute(select(sale, level)).one())
                .map(row -> new Sale(sale.id(), row.getString("item")));
    }

    List<Sale> scan(ConsistencyLevel level) {
        return execute(session.prepare("SELECT id, item FROM app.sales").bind().setConsistencyLevel(level))
                .map(row -> new Sale(row.getInt("id"), row.getString("item")))
                .all();
    }

    /** Waits until each node that the driver uses refuses writes and reads at the level, with these counts. */
    void awaitUnavailable(ConsistencyLevel level, int required, int alive) {
        for (Node node : coordinators()) {
            await("%s is Unavailable through %s".formatted(level, node.getEndPoint()))
                    .untilAsserted(() -> {
                        Sale sale = ledger.newSale();
                        assertUnavailable(insert(sale, level).setNode(node), required, alive);
                        ledger.refused(sale);
                        assertUnavailable(select(sale, level).setNode(node), required, alive);
                    });
        }
    }

    void assertEveryNodeReachesAllReplicas(int localNodes) {
        assertThat(coordinators())
                .hasSize(localNodes)
                .allSatisfy(node -> assertThat(failureOf(
                                select(ledger.newSale(), ConsistencyLevel.ALL).setNode(node)))
                        .isEmpty());
    }

    private void assertUnavailable(Statement<?> statement, int required, int alive) {
        assertThat(failureOf(statement)).get().isInstanceOfSatisfying(UnavailableException.class, refusal -> {
            assertThat(refusal.getConsistencyLevel()).isEqualTo(statement.getConsistencyLevel());
            assertThat(refusal.getRequired()).as("required").isEqualTo(required);
            assertThat(refusal.getAlive()).as("alive").isEqualTo(alive);
        });
    }

    private List<Node> coordinators() {
        List<Node> nodes = metadata().getNodes().values().stream()
                .filter(node -> datacenter.equals(node.getDatacenter()) && node.getOpenConnections() > 0)
                .toList();
        assertThat(nodes).as("connected nodes of %s", datacenter).isNotEmpty();
        return nodes;
    }

    /** The answer of the one node that the statement is pinned to, if that is an error. */
    private Optional<Throwable> failureOf(Statement<?> statement) {
        try {
            session.execute(statement);
            return Optional.empty();
        } catch (AllNodesFailedException e) {
            return e.getAllErrors().values().stream()
                    .flatMap(List::stream)
                    .findFirst()
                    .or(() -> Optional.of(e));
        } catch (DriverException e) {
            return Optional.of(e);
        }
    }

    private ResultSet execute(Statement<?> statement) {
        for (int attempt = 1; ; attempt++) {
            try {
                return session.execute(statement);
            } catch (ReadTimeoutException | WriteTimeoutException e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private Statement<?> insert(Sale sale, ConsistencyLevel level) {
        return session.prepare("INSERT INTO app.sales (id, item) VALUES (?, ?)")
                .bind(sale.id(), sale.item())
                .setConsistencyLevel(level);
    }

    private Statement<?> select(Sale sale, ConsistencyLevel level) {
        return session.prepare("SELECT item FROM app.sales WHERE id = ?")
                .bind(sale.id())
                .setConsistencyLevel(level);
    }

    @Override
    public void close() {
        session.close();
    }
}
