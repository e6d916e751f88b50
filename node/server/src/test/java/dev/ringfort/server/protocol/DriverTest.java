package dev.ringfort.server.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.NodeState;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.TestServers;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/** A whole node, as the Apache Java driver sees it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DriverTest {
    private static final String ADDRESS = "127.0.124.20";

    private final Logger driverLog = (Logger) LoggerFactory.getLogger("com.datastax");
    private final Queue<String> warnings = new LinkedBlockingQueue<>();
    private final Map<Dialect, CqlSession> sessions = new EnumMap<>(Dialect.class);
    private Server server;

    @BeforeAll
    void start(@TempDir Path folder) {
        server = TestServers.serving(folder, ADDRESS);
        var recorder = new AppenderBase<ILoggingEvent>() {
            @Override
            protected void append(ILoggingEvent event) {
                warnings.add(event.getFormattedMessage());
            }
        };
        recorder.start();
        driverLog.addAppender(recorder);
        driverLog.setLevel(Level.WARN);
        driverLog.setAdditive(false);
        for (Dialect dialect : Dialect.values()) {
            sessions.put(dialect, connect(ADDRESS, dialect));
        }
        CqlSession session = sessions.get(Dialect.V5);
        createKeyspace(session, "ks");
        session.execute("CREATE TABLE ks.t (k text, c int, v text, b blob, PRIMARY KEY (k, c))");
    }

    @AfterAll
    void stop() {
        sessions.values().forEach(CqlSession::close);
        server.close();
        driverLog.detachAndStopAllAppenders();
        driverLog.setLevel(null);
        driverLog.setAdditive(true);
    }

    @Test
    void aDriverLeftToItselfChoosesV5AndLoadsSchemaAndTokensWithoutAWarning() {
        warnings.clear();
        try (CqlSession session = connect(ADDRESS, null)) {
            assertThat(session.getContext().getProtocolVersion().getCode()).isEqualTo(5);
            TableMetadata table = session.getMetadata()
                    .getKeyspace("ks")
                    .orElseThrow()
                    .getTable("t")
                    .orElseThrow();
            assertThat(table.getPrimaryKey())
                    .extracting(column -> column.getName().asInternal())
                    .containsExactly("k", "c");
            var tokens = session.getMetadata().getTokenMap().orElseThrow();
            assertThat(tokens.getTokenRanges()).hasSize(16);
            assertThat(tokens.getReplicas("ks", ByteBuffer.allocate(1))).hasSize(1);
            assertThat(session.checkSchemaAgreement()).isTrue();
        }
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void anUnsetValueKeepsACellThatANullDeletes(Dialect dialect) {
        CqlSession session = sessions.get(dialect);
        String key = "unset " + dialect;
        PreparedStatement insert = session.prepare("INSERT INTO ks.t (v, c, k) VALUES (?, 0, ?)");
        PreparedStatement select = session.prepare("SELECT v FROM ks.t WHERE k = ?");
        assertThat(insert.getPartitionKeyIndices()).containsExactly(1);
        session.execute(insert.bind("kept", key));

        session.execute(insert.bind().setString("k", key));
        assertThat(session.execute(select.bind(key)).one().getString("v")).isEqualTo("kept");

        session.execute(insert.bind(null, key));
        assertThat(session.execute(select.bind(key)).one().isNull("v")).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void namedValuesAndTheClientsTimestampAreUsed(Dialect dialect) {
        CqlSession session = sessions.get(dialect);
        String key = "named " + dialect;

        session.execute(SimpleStatement.newInstance(
                        "INSERT INTO ks.t (k, c, v) VALUES (:key, 0, :value)", Map.of("value", "x", "key", key))
                .setCustomPayload(Map.of("ignored", ByteBuffer.allocate(3)))
                .setTracing(true)
                .setQueryTimestamp(42));

        Row row = session.execute("SELECT v, writetime(v) FROM ks.t WHERE k = ?", key)
                .one();
        assertThat(List.of(row.getString(0), row.getLong(1))).containsExactly("x", 42L);
    }

    @ParameterizedTest
    @EnumSource
    void aBatchIsWrittenAndReadBackInPages(Dialect dialect) {
        CqlSession session = sessions.get(dialect);
        String key = "batch " + dialect;
        PreparedStatement insert = session.prepare("INSERT INTO ks.t (k, c) VALUES (?, ?)");
        var batch = BatchStatement.builder(BatchType.LOGGED)
                .addStatement(SimpleStatement.newInstance("INSERT INTO ks.t (k, c) VALUES (?, 0)", key));
        IntStream.range(1, 95).forEach(c -> batch.addStatement(insert.bind(key, c)));
        session.execute(batch.build());

        ResultSet rows = session.execute(
                session.prepare("SELECT c FROM ks.t WHERE k = ?").bind(key).setPageSize(10));

        assertThat(rows.all().stream().map(row -> row.getInt(0)))
                .isEqualTo(IntStream.range(0, 95).boxed().toList());
        assertThat(rows.getExecutionInfos()).hasSize(10);
    }

    @ParameterizedTest
    @EnumSource
    void aValueOfManySegmentsIsReadBackWhole(Dialect dialect) {
        CqlSession session = sessions.get(dialect);
        String key = "large " + dialect;
        var value = ByteBuffer.wrap(Arrays.copyOf(ScriptedNode.noise(1 << 20), 2 << 20));

        session.execute("INSERT INTO ks.t (k, c, b) VALUES (?, 0, ?)", key, value);

        Row row = session.execute("SELECT b FROM ks.t WHERE k = ?", key).one();
        assertThat(value.equals(row.getByteBuffer(0))).isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"V4", "V5"})
    void aPreparedWildcardStillDecodesAfterItsColumnsChange(Dialect dialect) {
        CqlSession session = sessions.get(dialect);
        String table = "ks.wildcard_" + dialect;
        session.execute("CREATE TABLE " + table + " (k int PRIMARY KEY, z text)");
        PreparedStatement select = session.prepare("SELECT * FROM " + table);

        session.execute("DROP TABLE " + table);
        session.execute("CREATE TABLE " + table + " (k int PRIMARY KEY, a bigint, z text)");
        session.execute("INSERT INTO " + table + " (k, a, z) VALUES (1, 2, 'three')");

        for (int time = 0; time < 2; time++) {
            assertThat(session.execute(select.bind()).one().getFormattedContents())
                    .isEqualTo("[k:1, a:2, z:'three']");
        }
    }

    @Test
    void everyDriverHearsOfASchemaChangeThatAnotherMade() {
        createKeyspace(sessions.get(Dialect.V4), "announced");
        await().until(() -> sessions.values().stream()
                .allMatch(each -> each.getMetadata().getKeyspace("announced").isPresent()));

        sessions.get(Dialect.V5).execute("DROP KEYSPACE announced");
        await().until(() -> sessions.values().stream()
                .allMatch(each -> each.getMetadata().getKeyspace("announced").isEmpty()));
    }

    @Test
    void statementsArePreparedAgainAfterARestart(@TempDir Path folder) {
        String address = "127.0.124.21";
        Server first = TestServers.serving(folder, address);
        try (first;
                CqlSession v4 = connect(address, Dialect.V4);
                CqlSession v5 = connect(address, Dialect.V5_LZ4)) {
            createKeyspace(v4, "ks");
            v4.execute("CREATE TABLE ks.t (k int PRIMARY KEY, v text)");
            v4.execute("INSERT INTO ks.t (k, v) VALUES (1, 'kept')");
            Map<CqlSession, PreparedStatement> prepared = Map.of(
                    v4, v4.prepare("SELECT v FROM ks.t WHERE k = ?"), v5, v5.prepare("SELECT * FROM ks.t WHERE k = ?"));

            first.close();

            try (var _ = TestServers.serving(folder, address)) {
                prepared.forEach((session, select) -> await().atMost(TestServers.PATIENCE)
                        .ignoreExceptionsInstanceOf(AllNodesFailedException.class)
                        .until(() -> session.execute(select.bind(1))
                                .one()
                                .getString("v")
                                .equals("kept")));
            }
        }
    }

    @Test
    void aDriverFindsANodeThatJoinsAndSeesItStop(@TempDir Path folder) {
        try (var _ = TestServers.serving(folder.resolve("first"), "127.0.124.22");
                CqlSession session = connect("127.0.124.22", Dialect.V5)) {
            try (var _ = TestServers.serving(folder.resolve("second"), "127.0.124.23", "127.0.124.22")) {
                awaitStates(session, NodeState.UP, NodeState.UP);
                await().until(() -> session.getMetadata()
                                .getTokenMap()
                                .orElseThrow()
                                .getTokenRanges()
                                .size()
                        == 32);
            }
            awaitStates(session, NodeState.UP, NodeState.DOWN);
        }
    }

    private static void awaitStates(CqlSession session, NodeState... states) {
        await().atMost(TestServers.PATIENCE)
                .untilAsserted(() -> assertThat(session.getMetadata().getNodes().values())
                        .extracting(node -> node.getState())
                        .containsExactlyInAnyOrder(states));
    }

    private static void createKeyspace(CqlSession session, String name) {
        session.execute("CREATE KEYSPACE " + name
                + " WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 1}");
    }

    /** A null dialect is left to negotiation. Statements are prepared again only when a node asks for it. */
    private static CqlSession connect(String address, Dialect dialect) {
        var config = DriverConfigLoader.programmaticBuilder()
                .withBoolean(DefaultDriverOption.REPREPARE_ENABLED, false)
                .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, TestServers.PATIENCE)
                .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, TestServers.PATIENCE)
                .withDuration(DefaultDriverOption.RECONNECTION_BASE_DELAY, Duration.ofMillis(100))
                .withDuration(DefaultDriverOption.RECONNECTION_MAX_DELAY, Duration.ofMillis(500))
                .withDuration(DefaultDriverOption.METADATA_SCHEMA_WINDOW, Duration.ofMillis(10))
                .withDuration(DefaultDriverOption.METADATA_TOPOLOGY_WINDOW, Duration.ofMillis(10))
                .withInt(DefaultDriverOption.NETTY_IO_SIZE, 1)
                .withInt(DefaultDriverOption.SESSION_LEAK_THRESHOLD, 0)
                .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0);
        if (dialect != null) {
            config.withString(DefaultDriverOption.PROTOCOL_VERSION, "V" + dialect.version)
                    .withString(DefaultDriverOption.PROTOCOL_COMPRESSION, dialect.compressed ? "lz4" : "none");
        }
        return CqlSession.builder()
                .addContactPoint(new InetSocketAddress(InetAddress.ofLiteral(address), NativeServer.PORT))
                .withLocalDatacenter("datacenter1")
                .withConfigLoader(config.build())
                .build();
    }
}
