package dev.ringfort.server.dev;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.server.node.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random writes go to a table with indexes and to one without, and every query must give the same rows in both. */
class IndexedReadsTest {
    private static final String COLUMNS =
            " (p int, q int, c int, s int STATIC, n int, t text, l list<int>, m map<decimal, int>, PRIMARY KEY ((p, q), c)) WITH CLUSTERING ORDER BY (c DESC)";
    private static final List<String> TARGETS =
            List.of("q", "c", "s", "n", "t", "l", "KEYS(m)", "VALUES(m)", "ENTRIES(m)");

    /** Each # becomes a small number. The texts differ only past what an index keeps of them. */
    private static final String TEXT = "'" + "x".repeat(300) + "#'";

    private static final List<String> WRITES = List.of(
            "INSERT INTO %s (p, q, c, n, t) VALUES (#, #, #, #, " + TEXT + ")",
            "INSERT INTO %s (p, q, c, n, l, m) VALUES (#, #, #, #, [#, #], {#.0: #, #: #})",
            "UPDATE %s SET n = #, l = l + [#] WHERE p = # AND q = # AND c IN (#, #, #)",
            "UPDATE %s SET m[#.00] = # WHERE p = # AND q = # AND c = #",
            "UPDATE %s SET s = # WHERE p = # AND q = #",
            "DELETE n, m[#] FROM %s WHERE p = # AND q = # AND c = #",
            "DELETE FROM %s WHERE p = # AND q = # AND c > #");

    /** One of each group at most goes into a query. */
    private static final List<List<String>> RELATIONS = List.of(
            List.of("q = #", "q > #"),
            List.of("c = #", "c <= #"),
            List.of("s = #", "s < #"),
            List.of("n = #", "n > #", "n >= # AND n < #"),
            List.of("t = " + TEXT, "t > " + TEXT, "t < " + TEXT),
            List.of("l CONTAINS #", "l CONTAINS # AND l CONTAINS #"),
            List.of("m CONTAINS KEY #", "m CONTAINS #", "m[#] = #"));

    private final Random random = new Random(1);

    @Test
    void anIndexedQueryEqualsTheFilteredScan(@TempDir Path folder) {
        try (DrivenCluster cluster = DrivenCluster.start(folder, 3, "127.0.125.141")) {
            CqlSession session = cluster.session();
            session.execute(
                    "ALTER KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2}");
            session.execute("CREATE TABLE ks.indexed" + COLUMNS);
            session.execute("CREATE TABLE ks.plain" + COLUMNS);
            int rows = 0;
            for (int round = 0; round < 4; round++) {
                for (int i = 0; i < 150; i++) {
                    String write = filledIn(pick(WRITES));
                    session.execute(write.formatted("ks.indexed"));
                    session.execute(write.formatted("ks.plain"));
                }
                if (round == 0) {
                    TARGETS.forEach(
                            target -> session.execute("CREATE INDEX ON ks.indexed (" + target + ") USING 'sai'"));
                } else {
                    flush(pick(cluster.nodes().servers()));
                }
                for (int i = 0; i < 60; i++) {
                    String query = anyQuery();
                    List<String> expected = answer(session, query.formatted("ks.plain"), 1000);
                    assertThat(answer(session, query.formatted("ks.indexed"), pick(List.of(1, 7, 1000))))
                            .as(query)
                            .isEqualTo(expected);
                    rows += expected.size();
                }
            }
            assertThat(rows).isGreaterThan(1000);
        }
    }

    @Test
    void writesGoOnWhenAnIndexedTypeChanges(@TempDir Path folder) {
        try (DrivenCluster cluster = DrivenCluster.start(folder, 1, "127.0.125.141")) {
            Stream.of(
                            "CREATE TYPE ks.spot (x int)",
                            "CREATE TABLE ks.t (k int PRIMARY KEY, s frozen<spot>, v frozen<list<int>>)",
                            "CREATE INDEX ON ks.t (s)",
                            "CREATE INDEX whole ON ks.t (FULL(v))",
                            "INSERT INTO ks.t (k, s, v) VALUES (1, {x: 1}, [1])",
                            "ALTER TYPE ks.spot ADD y int",
                            "INSERT INTO ks.t (k, s) VALUES (2, {x: 1, y: 2})",
                            "INSERT INTO ks.t (k, s) VALUES (3, {x: 1})",
                            "DROP INDEX ks.whole",
                            "ALTER TABLE ks.t DROP v",
                            "ALTER TABLE ks.t ADD v blob",
                            "INSERT INTO ks.t (k, v) VALUES (4, 0x01)")
                    .forEach(cluster.session()::execute);

            assertThat(answer(cluster.session(), "SELECT k FROM ks.t WHERE s = {x: 1}", 10))
                    .containsExactlyInAnyOrder("[k:1]", "[k:3]");
            assertThat(answer(cluster.session(), "SELECT k FROM ks.t WHERE s = {x: 1, y: 2}", 10))
                    .containsExactly("[k:2]");
        }
    }

    @Test
    void smallAndLargeRowsComeInOrderAndOnce(@TempDir Path folder) {
        try (DrivenCluster cluster = DrivenCluster.start(folder, 1, "127.0.125.141")) {
            CqlSession session = cluster.session();
            session.execute("CREATE TABLE ks.t (k int, c int, n int, v text, PRIMARY KEY (k, c))");
            session.execute("CREATE INDEX ON ks.t (n)");
            for (int i = 0; i < 300; i++) {
                session.execute(
                        "INSERT INTO ks.t (k, c, n, v) VALUES (?, ?, 1, ?)",
                        random.nextInt(100),
                        i,
                        "x".repeat(pick(List.of(1, 1, 1, 1, 1, 1, 1, 5000))));
            }

            List<String> all = answer(session, "SELECT k, c FROM ks.t", 1000);
            for (int pageSize : List.of(1, 5, 17, 1000)) {
                assertThat(answer(session, "SELECT k, c FROM ks.t WHERE n = 1", pageSize))
                        .isEqualTo(all);
                assertThat(answer(session, "SELECT k, c FROM ks.t WHERE n = 1 LIMIT 40", pageSize))
                        .isEqualTo(all.subList(0, 40));
            }
        }
    }

    private String anyQuery() {
        String where = random.ints(0, RELATIONS.size())
                .distinct()
                .limit(random.nextInt(1, 3))
                .mapToObj(group -> pick(RELATIONS.get(group)))
                .collect(Collectors.joining(" AND "));
        return filledIn(pick(List.of(
                                "SELECT * FROM %s WHERE ?",
                                "SELECT * FROM %s WHERE ? LIMIT 1#",
                                "SELECT * FROM %s WHERE ? PER PARTITION LIMIT 2",
                                "SELECT * FROM %s WHERE ? AND token(p, q) > 0",
                                "SELECT p, q, count(*) FROM %s WHERE ? GROUP BY p, q"))
                        .replace("?", where)
                + " ALLOW FILTERING");
    }

    private static List<String> answer(CqlSession session, String query, int pageSize) {
        return session.execute(SimpleStatement.newInstance(query).setPageSize(pageSize))
                .map(Row::getFormattedContents)
                .all();
    }

    private static void flush(Server server) {
        Set<TableId> tables = server.joined().join().metadata().schema().tables().stream()
                .map(Table::id)
                .collect(Collectors.toSet());
        server.node().store().maintenance().flush(tables).join();
    }

    private String filledIn(String template) {
        return Pattern.compile("#").matcher(template).replaceAll(_ -> Integer.toString(random.nextInt(7)));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
