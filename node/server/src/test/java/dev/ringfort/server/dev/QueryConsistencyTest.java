package dev.ringfort.server.dev;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.DefaultBatchType;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import dev.ringfort.admin.Account;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.server.node.Security;
import dev.ringfort.server.node.TestServers;
import dev.ringfort.server.shell.StartupOption;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Through a real driver, with logins, on three nodes in one datacenter and a fourth in another. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class QueryConsistencyTest {
    private static final InetAddress FIRST = InetAddress.ofLiteral("127.0.125.161");
    private static final String COUNT = "SELECT count(*) FROM ks.t WHERE p = 0";
    private static final String WEAK = " USING QUERY CONSISTENCY 'weakconsistency'";
    private static final String BY_QUERY = " USING QUERY CONSISTENCY 'affinitizedweakconsistency'";
    private static final String BY_KEYSPACE = " USING QUERY CONSISTENCY 'databaseaffinitizedweakconsistency'";

    /** Each choice, and none. */
    private static final List<QueryConsistency> CHOICES = Stream.concat(
                    Stream.of(QueryConsistency.values()), Stream.of((QueryConsistency) null))
            .toList();

    private static LocalCluster cluster;
    private static CqlSession root;
    private static CqlSession ann;

    @BeforeAll
    static void start(@TempDir Path folder) {
        var layout = new Layout(Stream.of("dc", "dc", "dc", "far")
                .map(name -> new Location(name, "rack"))
                .toList());
        cluster = LocalCluster.start(
                folder, layout, FIRST, TestServers.STORAGE_MEMORY, new Security(null, new Account("root", "root")));
        assertThat(cluster.formed()).succeedsWithin(TestServers.PATIENCE);
        cluster.serve();
        root = connect("root", null);
        run(
                "CREATE KEYSPACE ks WITH replication = {'class': 'NetworkTopologyStrategy', 'dc': 3}",
                "CREATE TABLE ks.t (p int, c int, v int, PRIMARY KEY (p, c))",
                "CREATE ROLE staff",
                "CREATE ROLE ann WITH PASSWORD = 'ann' AND LOGIN = true",
                "GRANT staff TO ann");
        ann = connect("ann", null);
    }

    @AfterAll
    static void stop() {
        try (LocalCluster _ = cluster;
                CqlSession _ = root) {
            ann.close();
        }
    }

    @BeforeEach
    void reset() {
        run(
                "TRUNCATE ks.t",
                "GRANT SELECT, MODIFY ON ks.t TO ann",
                "ALTER ROLE ann WITH WORKLOAD GROUP = default",
                "ALTER ROLE staff WITH WORKLOAD GROUP = default",
                "DROP WORKLOAD GROUP IF EXISTS g",
                "CREATE WORKLOAD GROUP g",
                "ALTER ROLE ann WITH WORKLOAD GROUP = g");
    }

    @Test
    void thePayloadWinsOverTheClauseThatOverTheConnectionAndThatOverTheGroup() {
        for (QueryConsistency connection : CHOICES) {
            try (CqlSession session = connect("ann", connection == null ? null : connection.inRequest())) {
                for (QueryConsistency group : QueryConsistency.values()) {
                    run("ALTER WORKLOAD GROUP g WITH query_consistency = '" + group.inPolicy() + "'");
                    for (QueryConsistency clause : CHOICES) {
                        for (QueryConsistency payload : CHOICES) {
                            QueryConsistency expected = Stream.of(payload, clause, connection, group)
                                    .filter(Objects::nonNull)
                                    .findFirst()
                                    .orElseThrow();
                            String cql = COUNT
                                    + (clause == null ? "" : " USING QUERY CONSISTENCY '" + clause.inRequest() + "'");
                            Map<String, ByteBuffer> given = payload == null ? Map.of() : payload(payload.inRequest());
                            assertThat(List.of(
                                            session.execute(SimpleStatement.newInstance(cql)
                                                    .setCustomPayload(given)),
                                            session.execute(
                                                    session.prepare(cql).bind().setCustomPayload(given))))
                                    .as("%s, %s, %s, %s", payload, clause, connection, group)
                                    .extracting(result -> said(result, "queryconsistency"))
                                    .containsOnly(expected == QueryConsistency.STRONG ? null : expected.inRequest());
                        }
                    }
                }
            }
        }
    }

    @Test
    void aRoleWithoutAGroupHasThatOfItsRolesOrElseTheDefault() {
        run("ALTER ROLE ann WITH WORKLOAD GROUP = default", "ALTER WORKLOAD GROUP g WITH query_consistency = 'Weak'");
        assertThat(said(ann.execute(COUNT), "queryconsistency")).isNull();
        run("ALTER ROLE staff WITH WORKLOAD GROUP = g");
        assertThat(said(ann.execute(COUNT), "queryconsistency")).isEqualTo("weakconsistency");

        assertThat(root.execute("LIST WORKLOAD GROUPS")
                        .map(row -> row.getString("name")
                                + row.getSet("roles", String.class)
                                + row.getString("max_staleness")))
                .containsExactly("default[]1m", "g[staff]1m");
        assertThat(ann.execute("LIST WORKLOAD GROUPS").map(row -> row.getString("name")))
                .containsExactly("g");
        run("GRANT AUTHORIZE ON ROLE staff TO ann");
        for (String change : List.of(
                "REVOKE staff FROM ann",
                "ALTER ROLE ann WITH WORKLOAD GROUP = default",
                "DROP WORKLOAD GROUP g",
                "CREATE WORKLOAD GROUP mine")) {
            assertThatThrownBy(() -> ann.execute(change)).isInstanceOf(UnauthorizedException.class);
        }
        assertThatThrownBy(() -> run("DROP WORKLOAD GROUP g")).hasMessageContaining("still has the roles staff");

        run("CREATE WORKLOAD GROUP strong", "CREATE ROLE tellers WITH WORKLOAD GROUP = strong", "GRANT tellers TO ann");
        assertThat(said(ann.execute(COUNT), "queryconsistency")).isNull();
        run("DROP ROLE tellers", "DROP WORKLOAD GROUP strong");
    }

    @Test
    void anUnknownValueIsRefusedWithTheRightOnes() {
        Stream.<Runnable>of(
                        () -> ann.execute(COUNT + " USING QUERY CONSISTENCY 'Weak'"),
                        () -> ann.execute(SimpleStatement.newInstance(COUNT).setCustomPayload(payload("eventual"))),
                        () -> connect("ann", "eventual").close())
                .forEach(attempt -> assertThatThrownBy(attempt::run)
                        .hasMessageContaining("strongconsistency, weakconsistency, affinitizedweakconsistency"));
        assertThatThrownBy(() -> run("ALTER WORKLOAD GROUP g WITH query_consistency = 'weakconsistency'"))
                .hasMessageContaining("WeakAffinitizedByDatabase");
        assertThatThrownBy(() -> run("ALTER WORKLOAD GROUP g WITH max_staleness = 25h"))
                .hasMessageContaining("from 0s to 24h");
        assertThatThrownBy(() -> run("ALTER WORKLOAD GROUP g WITH max_staleness = 30"))
                .hasMessageContaining("such as 30s");
        assertThatThrownBy(() -> run("ALTER WORKLOAD GROUP g WITH forbidden_consistency_levels = {'MOST'}"))
                .hasMessageContaining("LOCAL_QUORUM");
    }

    @Test
    void aWeakReadLagsByNoMoreThanItsGroupAllows() {
        assertThat(said(via(0, COUNT + BY_QUERY), "cache")).isEqualTo("miss");
        run("INSERT INTO ks.t (p, c) VALUES (0, 1)");
        ResultSet stale = via(1, COUNT + BY_QUERY);
        assertThat(said(stale, "cache")).isEqualTo("hit");
        assertThat(stale.one().getLong(0)).isZero();
        assertThat(via(1, COUNT).one().getLong(0)).isOne();

        run("ALTER WORKLOAD GROUP g WITH max_staleness = 200ms");
        assertThat(via(0, COUNT + BY_QUERY).one().getLong(0)).isOne();
        run("INSERT INTO ks.t (p, c) VALUES (0, 2)");
        long written = System.nanoTime();
        for (boolean overdue = false; !overdue; ) {
            overdue = System.nanoTime() - written > Duration.ofMillis(200).toNanos();
            assertThat(via(2, COUNT + BY_QUERY).one().getLong(0)).isGreaterThanOrEqualTo(overdue ? 2 : 1);
        }
    }

    @Test
    void theLevelAndTheValuesArePartOfTheKey() {
        run("INSERT INTO ks.t (p, c) VALUES (1, 1)");
        var count = ann.prepare("SELECT count(*) FROM ks.t WHERE p = ?" + BY_QUERY);
        assertThat(ann.execute(count.bind(0)).one().getLong(0)).isZero();
        assertThat(ann.execute(count.bind(1)).one().getLong(0)).isOne();
        assertThat(said(ann.execute(count.bind(1)), "cache")).isEqualTo("hit");
        assertThat(said(ann.execute(count.bind(1).setConsistencyLevel(DefaultConsistencyLevel.LOCAL_ONE)), "cache"))
                .isEqualTo("miss");
    }

    @Test
    void pagesFromTheCacheAndFreshOnesFitTogether() {
        IntStream.range(0, 20).forEach(c -> run("INSERT INTO ks.t (p, c) VALUES (0, " + 2 * c + ")"));
        var query = SimpleStatement.newInstance("SELECT c FROM ks.t WHERE p = 0 LIMIT 17" + BY_QUERY)
                .setPageSize(5);
        assertThat(ann.execute(query).getAvailableWithoutFetching()).isEqualTo(5);
        run("INSERT INTO ks.t (p, c) VALUES (0, 1)", "DELETE FROM ks.t WHERE p = 0 AND c = 12");

        for (String laterPages : List.of("miss", "hit")) {
            ResultSet result = ann.execute(query);
            assertThat(result.all())
                    .extracting(row -> row.getInt(0))
                    .containsExactly(0, 2, 4, 6, 8, 10, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34);
            assertThat(result.getExecutionInfos())
                    .extracting(page -> text(page.getIncomingPayload().get("cache")))
                    .containsExactly("hit", laterPages, laterPages, laterPages);
        }
    }

    @Test
    void noHitOutlivesATruncationAChangeOfTheSchemaOrAPermission() {
        run(
                "CREATE TABLE ks.brief (k int PRIMARY KEY)",
                "GRANT SELECT ON ks.brief TO ann",
                "INSERT INTO ks.brief (k) VALUES (1)");
        String all = "SELECT * FROM ks.brief" + BY_QUERY;
        assertThat(via(0, all).all()).hasSize(1);
        run("ALTER TABLE ks.brief ADD v int");
        assertThat(via(1, all).getColumnDefinitions()).hasSize(2);
        run("TRUNCATE ks.brief");
        assertThat(via(2, all).all()).isEmpty();

        run("REVOKE SELECT ON ks.brief FROM ann");
        root.execute(all);
        assertThat(said(root.execute(all), "cache")).isEqualTo("hit");
        IntStream.range(0, 3)
                .forEach(node -> assertThatThrownBy(() -> via(node, all)).isInstanceOf(UnauthorizedException.class));
    }

    @Test
    void serialReadsWritesChangingFunctionsAndSystemTablesAreNeverCached() {
        run(
                "ALTER WORKLOAD GROUP g WITH query_consistency = 'WeakAffinitizedByQuery'",
                "INSERT INTO ks.t (p, c) VALUES (0, 0)");
        Stream.of(
                        SimpleStatement.newInstance(COUNT).setConsistencyLevel(DefaultConsistencyLevel.SERIAL),
                        SimpleStatement.newInstance("UPDATE ks.t SET v = 1 WHERE p = 0 AND c = 0 IF v = null"),
                        SimpleStatement.newInstance("SELECT to_timestamp(now()) FROM ks.t WHERE p = 0"),
                        SimpleStatement.newInstance(
                                "SELECT c FROM ks.t WHERE p = 0 AND c < blob_as_int(date_as_blob(currentDate()))"),
                        SimpleStatement.newInstance("SELECT key FROM system.local"))
                .forEach(statement -> assertThat(said(ann.execute(statement), "cache"))
                        .as(statement.getQuery())
                        .isNull());
    }

    @Test
    void aGroupForbidsLevelsButNotForWhatDriversRead() {
        run("ALTER WORKLOAD GROUP g WITH forbidden_consistency_levels = {'one', 'ALL', 'SERIAL'}");
        String insert = "INSERT INTO ks.t (p, c) VALUES (0, 0)";
        Stream.of(
                        SimpleStatement.newInstance(COUNT + WEAK).setConsistencyLevel(DefaultConsistencyLevel.ONE),
                        SimpleStatement.newInstance(insert).setConsistencyLevel(DefaultConsistencyLevel.ALL),
                        SimpleStatement.newInstance(insert + " IF NOT EXISTS"),
                        BatchStatement.newInstance(DefaultBatchType.UNLOGGED, SimpleStatement.newInstance(insert))
                                .setConsistencyLevel(DefaultConsistencyLevel.ALL))
                .forEach(statement -> assertThatThrownBy(() -> ann.execute(statement))
                        .isInstanceOf(InvalidQueryException.class)
                        .hasMessageContaining("workload group g"));

        assertThat(ann.execute(COUNT).one().getLong(0)).isZero();
        assertThat(ann.execute(SimpleStatement.newInstance("SELECT key FROM system.local")
                                .setConsistencyLevel(DefaultConsistencyLevel.ONE))
                        .all())
                .hasSize(1);
    }

    @Test
    void eachClassicMistakeDrawsOneWarningForEachConnectionAndIsCounted() throws Exception {
        run(
                "CREATE KEYSPACE wide WITH replication = {'class': 'NetworkTopologyStrategy', 'dc': 3, 'far': 1}",
                "CREATE TABLE wide.t (p int PRIMARY KEY)",
                "CREATE KEYSPACE two WITH replication = {'class': 'NetworkTopologyStrategy', 'dc': 2}",
                "CREATE TABLE two.t (p int PRIMARY KEY)");
        try (CqlSession session = connect("root", null)) {
            BiFunction<String, DefaultConsistencyLevel, List<String>> warnings = (keyspace, level) -> session.execute(
                            SimpleStatement.newInstance("DELETE FROM " + keyspace + ".t WHERE p = 0")
                                    .setConsistencyLevel(level)
                                    .setNode(node(session, 2)))
                    .getExecutionInfo()
                    .getWarnings();
            assertThat(warnings.apply("ks", DefaultConsistencyLevel.QUORUM)).isEmpty();
            assertThat(warnings.apply("wide", DefaultConsistencyLevel.LOCAL_QUORUM))
                    .isEmpty();
            for (var level : List.of(
                    DefaultConsistencyLevel.QUORUM,
                    DefaultConsistencyLevel.ONE,
                    DefaultConsistencyLevel.ANY,
                    DefaultConsistencyLevel.ALL)) {
                assertThat(warnings.apply("wide", level))
                        .singleElement()
                        .asString()
                        .contains(" " + level + " ");
                assertThat(warnings.apply("wide", level)).isEmpty();
            }
            assertThat(warnings.apply("two", DefaultConsistencyLevel.LOCAL_ONE))
                    .singleElement()
                    .asString()
                    .contains("replication factor of 2");
            assertThat(warnings.apply("two", DefaultConsistencyLevel.LOCAL_ONE)).isEmpty();
        }
        try (InputStream metrics = URI.create("http://127.0.125.163:" + dev.ringfort.admin.Ports.METRICS + "/metrics")
                .toURL()
                .openStream()) {
            assertThat(new String(metrics.readAllBytes(), UTF_8))
                    .contains("ringfort_consistency_mistakes_total{kind=\"quorum_across_datacenters\",} 2.0");
        }
    }

    @Test
    void aWarningComesWithTheRowsFromTheCacheToo() {
        for (String outcome : List.of("miss", "hit")) {
            ResultSet result = ann.execute("SELECT count(*) FROM ks.t" + BY_QUERY);
            assertThat(said(result, "cache")).isEqualTo(outcome);
            assertThat(result.getExecutionInfo().getWarnings())
                    .singleElement()
                    .asString()
                    .contains("without a partition key");
        }
    }

    /** Last, since it stops a node. */
    @Test
    @Order(Integer.MAX_VALUE)
    void eachAffinityPicksItsNodeAndAnotherWhenThatIsDown() {
        List<String> ids = cluster.servers().stream()
                .map(server -> server.node().id().value().toString())
                .toList();
        List<String> queries = IntStream.range(0, 40)
                .mapToObj(p -> "SELECT * FROM ks.t WHERE p = " + p)
                .toList();
        IntStream.range(0, 3)
                .forEach(node ->
                        assertThat(said(via(node, COUNT + WEAK), "cache-node")).isEqualTo(ids.get(node)));
        Map<String, String> byQuery = chosen(queries, BY_QUERY, List.of(0, 1, 2));
        assertThat(Set.copyOf(byQuery.values())).containsExactlyInAnyOrderElementsOf(ids.subList(0, 3));
        Set<String> byKeyspace =
                Set.copyOf(chosen(queries, BY_KEYSPACE, List.of(0, 1, 2)).values());
        assertThat(byKeyspace).hasSize(1);

        String gone = byKeyspace.iterator().next();
        cluster.servers().get(ids.indexOf(gone)).close();
        List<Integer> left = IntStream.range(0, 3)
                .filter(node -> node != ids.indexOf(gone))
                .boxed()
                .toList();
        assertThat(Set.copyOf(chosen(queries, BY_KEYSPACE, left).values()))
                .hasSize(1)
                .doesNotContain(gone)
                .isSubsetOf(ids.subList(0, 3));
        chosen(queries, BY_QUERY, left).forEach((query, node) -> {
            assertThat(node).isNotEqualTo(gone);
            assertThat(byQuery.get(query)).isIn(node, gone);
        });
    }

    /** The one node that answers each query, whichever coordinator is asked. All but the first find it in the cache. */
    private static Map<String, String> chosen(List<String> queries, String clause, List<Integer> coordinators) {
        return queries.stream().collect(Collectors.toMap(query -> query, query -> {
            List<ResultSet> results =
                    coordinators.stream().map(node -> via(node, query + clause)).toList();
            String node = said(results.getFirst(), "cache-node");
            assertThat(results).extracting(result -> said(result, "cache-node")).containsOnly(node);
            assertThat(results.stream().skip(1))
                    .extracting(result -> said(result, "cache"))
                    .containsOnly("hit");
            return node;
        }));
    }

    private static ResultSet via(int node, String cql) {
        return ann.execute(SimpleStatement.newInstance(cql).setNode(node(ann, node)));
    }

    private static Node node(CqlSession session, int index) {
        return session.getMetadata()
                .findNode(new InetSocketAddress(cluster.servers().get(index).address(), 9042))
                .orElseThrow();
    }

    private static void run(String... statements) {
        Stream.of(statements).forEach(root::execute);
    }

    private static Map<String, ByteBuffer> payload(String consistency) {
        return Map.of("queryconsistency", UTF_8.encode(consistency));
    }

    private static String said(ResultSet result, String key) {
        return text(result.getExecutionInfo().getIncomingPayload().get(key));
    }

    private static String text(ByteBuffer value) {
        return value == null ? null : UTF_8.decode(value.duplicate()).toString();
    }

    private static CqlSession connect(String role, String consistency) {
        return DrivenCluster.configure(
                        consistency == null ? CqlSession.builder() : new StartupOption("queryconsistency", consistency),
                        FIRST)
                .withAuthCredentials(role, role)
                .build();
    }
}
