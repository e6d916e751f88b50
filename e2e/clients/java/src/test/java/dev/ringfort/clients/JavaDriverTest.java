package dev.ringfort.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.data.CqlVector;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.metadata.NodeState;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The Java driver against the cluster of e2e/clients/run. */
class JavaDriverTest {
    private static final InetSocketAddress FIRST_NODE =
            new InetSocketAddress(System.getenv("CLIENTS_NETWORK") + ".1", 9042);
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private static CqlSession session;
    private static PreparedStatement insert;
    private static PreparedStatement select;

    @BeforeAll
    static void createSchema() {
        session = connect();
        session.execute(
                "CREATE KEYSPACE java WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3}");
        session.execute("CREATE TYPE java.place (street text, zip int)");
        session.execute(
                "CREATE TABLE java.t (k text, c int, tags set<text>, home place, v vector<float, 2>, PRIMARY KEY (k, c))");
        insert = session.prepare("INSERT INTO java.t (k, c, tags, home, v) VALUES (?, ?, ?, {zip: ?}, ?)");
        select = session.prepare("SELECT * FROM java.t WHERE k = ?");
    }

    @AfterAll
    static void disconnect() {
        session.close();
    }

    @Test
    void aNewClientLoadsSchemaAndTokens() {
        write("routed", 0, 1);
        try (CqlSession fresh = connect()) {
            TokenMap tokens = fresh.getMetadata().getTokenMap().orElseThrow();
            ByteBuffer key = StandardCharsets.UTF_8.encode("routed");

            assertThat(tokens.getTokenRanges()).hasSize(48);
            assertThat(tokens.getReplicas("java", key)).hasSize(3);
            assertThat(fresh.execute("SELECT token(k) FROM java.t WHERE k = 'routed'")
                            .one()
                            .getToken(0))
                    .isEqualTo(tokens.newToken(key));
            assertThat(fresh.getMetadata().getKeyspace("java").orElseThrow().describeWithChildren(false))
                    .contains("CREATE TYPE \"java\".\"place\"", "\"tags\" set<text>", "PRIMARY KEY (\"k\", \"c\")");
        }
    }

    @Test
    void aBatchIsReadBackInPages() {
        write("paged", 0, 95);

        ResultSet result = session.execute(select.bind("paged").setPageSize(10));

        assertThat(result.getAvailableWithoutFetching()).isEqualTo(10);
        assertThat(result.map(row -> List.of(
                                row.getInt("c"),
                                row.getObject("tags"),
                                row.getUdtValue("home").getInt("zip"),
                                row.getObject("v")))
                        .all())
                .isEqualTo(IntStream.range(0, 95)
                        .mapToObj(c -> List.of(c, Set.of("a", "b"), c, CqlVector.newInstance(1f, 2f)))
                        .toList());
    }

    @Test
    void aWarningArrivesAndATraceIsReadThroughEveryNode() {
        ExecutionInfo counted = session.execute(SimpleStatement.newInstance("SELECT count(*) FROM java.t")
                        .setTracing(true))
                .getExecutionInfo();

        assertThat(counted.getWarnings()).hasSize(1);
        assertThat(counted.getQueryTrace().getEvents())
                .anyMatch(event -> event.getActivity().contains("java.t"));
        var lookup = SimpleStatement.newInstance(
                "SELECT * FROM system_traces.sessions WHERE session_id = ?", counted.getTracingId());
        assertThat(session.getMetadata().getNodes().values())
                .hasSize(3)
                .allSatisfy(node ->
                        assertThat(session.execute(lookup.setNode(node))).hasSize(1));
    }

    @Test
    void theSessionOutlivesItsContactPoint() throws Exception {
        Node first = session.getMetadata().getNodes().values().stream()
                .filter(node -> node.getBroadcastRpcAddress().orElseThrow().equals(FIRST_NODE))
                .findFirst()
                .orElseThrow();
        write("restart", 0, 1);

        toFirstNode("kill");
        await().atMost(PATIENCE).until(() -> first.getState() == NodeState.DOWN);
        write("restart", 1, 2);
        toFirstNode("start");
        await().atMost(PATIENCE)
                .ignoreExceptionsInstanceOf(AllNodesFailedException.class)
                .until(() -> session.execute(SimpleStatement.newInstance("SELECT key FROM system.local")
                                        .setNode(first))
                                .one()
                        != null);

        assertThat(session.execute(select.bind("restart").setNode(first)))
                .extracting(row -> row.getInt("c"))
                .containsExactly(0, 1);
    }

    private static void write(String key, int from, int until) {
        var batch = BatchStatement.builder(BatchType.LOGGED);
        IntStream.range(from, until)
                .forEach(c ->
                        batch.addStatement(insert.bind(key, c, Set.of("b", "a"), c, CqlVector.newInstance(1f, 2f))));
        session.execute(batch.build());
    }

    private static void toFirstNode(String verb) throws Exception {
        assertThat(new ProcessBuilder(System.getenv("CLIENTS_CLUSTER"), verb, "1")
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start()
                        .waitFor())
                .isZero();
    }

    private static CqlSession connect() {
        return CqlSession.builder()
                .addContactPoint(FIRST_NODE)
                .withLocalDatacenter("datacenter1")
                .withConfigLoader(DriverConfigLoader.programmaticBuilder()
                        .withString(DefaultDriverOption.REQUEST_CONSISTENCY, "QUORUM")
                        .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, PATIENCE)
                        .withDuration(DefaultDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT, PATIENCE)
                        .withDuration(DefaultDriverOption.RECONNECTION_MAX_DELAY, Duration.ofSeconds(1))
                        .build())
                .build();
    }
}
