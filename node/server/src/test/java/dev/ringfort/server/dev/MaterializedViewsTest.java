package dev.ringfort.server.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.server.node.Server;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Through a real driver, on three nodes with two replicas. */
class MaterializedViewsTest {
    private static final String KEY = "p IS NOT NULL AND c IS NOT NULL";

    /** Each # becomes a small number, and @ a timestamp near the latest, so that many tie or arrive late. */
    private static final List<String> WRITES = List.of(
            "INSERT INTO ks.t (p, c, n, t) VALUES (#, #.0, #, '#') USING TIMESTAMP @",
            "INSERT INTO ks.t (p, c, l, m) VALUES (#, #.0, [#, #], {#: #}) USING TIMESTAMP @",
            "UPDATE ks.t USING TIMESTAMP @ SET n = # WHERE p = # AND c IN (#.0, #.0)",
            "UPDATE ks.t USING TIMESTAMP @ SET t = '#', l = l + [#], m[#] = # WHERE p = # AND c = #.0",
            "UPDATE ks.t USING TIMESTAMP @ AND TTL 100000 SET t = '' WHERE p = # AND c = #.0",
            "DELETE n, m[#] FROM ks.t USING TIMESTAMP @ WHERE p = # AND c = #.0",
            "DELETE t, l, m FROM ks.t USING TIMESTAMP @ WHERE p = # AND c = #.0",
            "DELETE FROM ks.t USING TIMESTAMP @ WHERE p = # AND c = #.0",
            "DELETE FROM ks.t USING TIMESTAMP @ WHERE p = # AND c > #",
            "BEGIN BATCH USING TIMESTAMP @ DELETE FROM ks.t WHERE p = #; UPDATE ks.t SET n = # WHERE p = # AND c = #.0 APPLY BATCH");

    /** A view, the columns to compare, and the base's rows that it must have. */
    private record Case(String name, String definition, String columns, Predicate<Row> has) {}

    private static final List<Case> CASES = List.of(
            new Case(
                    "by_n",
                    "* FROM ks.t WHERE n IS NOT NULL AND " + KEY + " PRIMARY KEY (n, c, p)",
                    "p, c, n, t, l, m, writetime(t)",
                    row -> !row.isNull("n")),
            new Case(
                    "by_t",
                    "p, c, t, m FROM ks.t WHERE t IS NOT NULL AND " + KEY + " PRIMARY KEY (t, p, c)",
                    "p, c, t, m",
                    row -> !row.isNull("t")),
            new Case(
                    "by_c",
                    "p, c, n FROM ks.t WHERE " + KEY + " PRIMARY KEY (c, p)",
                    "p, c, n, writetime(n)",
                    _ -> true),
            new Case(
                    "some",
                    "p, c, n, l FROM ks.t WHERE p > 0 AND c IN (0, 1, 3) AND n IS NOT NULL PRIMARY KEY ((p, n), c)",
                    "p, c, n, l",
                    row -> row.getInt("p") > 0 && row.getBigDecimal("c").intValue() != 2 && !row.isNull("n")));

    private static DrivenCluster cluster;
    private static CqlSession session;

    private final Random random = new Random(1);

    @BeforeAll
    static void start(@TempDir Path folder) {
        cluster = DrivenCluster.start(folder, 3, "127.0.125.151");
        session = cluster.session();
        session.execute("ALTER KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2}");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void afterAnyWriteEachViewIsWhatItsTableGives() {
        session.execute(
                "CREATE TABLE ks.t (p int, c decimal, n int, t text, l list<int>, m map<int, int>, PRIMARY KEY (p, c))");
        int rows = 0;
        for (int i = 0; i < 700; i++) {
            int timestamp = i / 4 + random.nextInt(20);
            String write = Pattern.compile("#")
                    .matcher(WRITES.get(random.nextInt(WRITES.size())))
                    .replaceAll(_ -> "" + random.nextInt(4))
                    .replace("@", "" + timestamp);
            session.execute(write);
            if (i == 50) {
                CASES.forEach(view -> session.execute(
                        "CREATE MATERIALIZED VIEW ks." + view.name() + " AS SELECT " + view.definition()));
            } else if (i % 60 == 0) {
                compact(cluster.nodes().servers().get(random.nextInt(3)));
            }
            if (i >= 50) {
                Case view = CASES.get(random.nextInt(CASES.size()));
                List<String> expected = rows("SELECT " + view.columns() + " FROM ks.t", view.has());
                assertThat(rows("SELECT " + view.columns() + " FROM ks." + view.name(), _ -> true))
                        .as("%s after %s", view.name(), write)
                        .isEqualTo(expected);
                rows += expected.size();
            }
        }
        assertThat(rows).isGreaterThan(1000);
        assertThat(session.execute("SELECT view_name FROM system.built_views")
                        .map(row -> row.getString(0))
                        .all())
                .contains("by_n", "some");
        assertThat(rows(
                        "SELECT status FROM system_distributed.view_build_status WHERE keyspace_name = 'ks' AND view_name = 'by_n'",
                        _ -> true))
                .hasSize(3)
                .containsOnly("[status:'SUCCESS']");
    }

    @Test
    void aRowExpiresWithTheCellThatIsItsKeyAndReturnsWhole() {
        create("fading", "v int, w text");
        session.execute("INSERT INTO ks.fading (k, w) VALUES (1, 'stays')");
        session.execute("UPDATE ks.fading USING TTL 100 SET v = 5 WHERE k = 1");
        var query = SimpleStatement.newInstance("SELECT k, w, ttl(w) FROM ks.fading_view WHERE v = 5");
        var later = query.setNowInSeconds((int) (System.currentTimeMillis() / 1000 + 200));
        assertThat(session.execute(query).one().getFormattedContents()).isEqualTo("[k:1, w:'stays', \"ttl(w)\":NULL]");
        assertThat(session.execute(later).all()).isEmpty();

        session.execute("UPDATE ks.fading SET v = 5 WHERE k = 1");
        assertThat(session.execute(later).one().getString("w")).isEqualTo("stays");
    }

    @Test
    void aKeyThatTheViewCannotHoldIsRefused() {
        create("wordy", "v text");
        String value = "x".repeat(70_000);
        for (String write : List.of(
                "INSERT INTO ks.wordy (k, v) VALUES (1, ?)",
                "INSERT INTO ks.wordy (k, v) VALUES (1, ?) IF NOT EXISTS")) {
            assertThatThrownBy(() -> session.execute(write, value))
                    .isInstanceOf(InvalidQueryException.class)
                    .hasMessageContaining("ks.wordy_view");
        }
        assertThat(session.execute("SELECT k FROM ks.wordy").all()).isEmpty();
    }

    @Test
    void aRowThatIsLargerThanOneWriteMoves() {
        create("large", "v int, parts map<int, blob>");
        IntStream.range(0, 8)
                .forEach(i -> session.execute(
                        "UPDATE ks.large SET v = 1, parts[?] = ? WHERE k = 1", i, ByteBuffer.allocate(300_000)));
        session.execute("UPDATE ks.large SET v = 2 WHERE k = 1");

        assertThat(session.execute("SELECT v, parts FROM ks.large_view").all())
                .singleElement()
                .satisfies(row -> {
                    assertThat(row.getInt("v")).isEqualTo(2);
                    assertThat(row.getMap("parts", Integer.class, ByteBuffer.class))
                            .hasSize(8);
                });
    }

    private static void create(String table, String columns) {
        session.execute("CREATE TABLE ks.%s (k int PRIMARY KEY, %s)".formatted(table, columns));
        session.execute(
                "CREATE MATERIALIZED VIEW ks.%s_view AS SELECT * FROM ks.%1$s WHERE k IS NOT NULL AND v IS NOT NULL PRIMARY KEY (v, k)"
                        .formatted(table));
    }

    private List<String> rows(String query, Predicate<Row> wanted) {
        return session
                .execute(SimpleStatement.newInstance(query).setPageSize(random.nextInt(10) == 0 ? 1 : 100))
                .all()
                .stream()
                .filter(wanted)
                .map(Row::getFormattedContents)
                .sorted()
                .toList();
    }

    private static void compact(Server server) {
        Set<TableId> tables = server.joined().join().metadata().schema().tables().stream()
                .map(Table::id)
                .collect(Collectors.toSet());
        server.node().store().maintenance().compact(tables).join();
    }
}
