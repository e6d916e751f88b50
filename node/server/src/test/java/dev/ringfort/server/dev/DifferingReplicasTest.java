package dev.ringfort.server.dev;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.server.node.Server;
import dev.ringfort.storage.store.Part;
import dev.ringfort.storage.store.Store;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** CQL at QUORUM over two replicas, each of which has writes that the other has missed. */
class DifferingReplicasTest {
    private static final String COLUMNS =
            " (k int, c int, s int STATIC, v int, a int, b int, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC)";

    private static DrivenCluster cluster;
    private static CqlSession session;

    @BeforeAll
    static void start(@TempDir Path folder) {
        cluster = DrivenCluster.start(folder, 2, "127.0.125.121");
        session = cluster.session();
        session.execute("CREATE TABLE ks.t" + COLUMNS);
        session.execute("CREATE TABLE ks.draft" + COLUMNS);
        session.execute("CREATE INDEX ON ks.t (a)");
        session.execute("CREATE INDEX ON ks.t (b)");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @BeforeEach
    void empty() {
        session.execute("TRUNCATE ks.t");
    }

    @Test
    void aStaleValueThatMatchesAFilterIsNotReturned() {
        onlyOn(0, insert(1, 5), insert(2, 6));
        onlyOn(1, insert(1, 6), insert(2, 5));

        assertThat(rows("WHERE v = 5 ALLOW FILTERING")).containsExactly(2);
    }

    @ParameterizedTest
    @CsvSource({"DESC, 1, 8, 6", "DESC, 100, 8, 6", "ASC, 1, 2, 4", "ASC, 100, 2, 4"})
    void aLimitIsFilledThoughEachReplicaHasDeletedTheOthersFirstRows(
            String order, int pageSize, int first, int second) {
        onlyOn(0, IntStream.of(1, 4, 6, 9).mapToObj(c -> insert(c, 0)).toArray(String[]::new));
        onlyOn(1, IntStream.of(2, 3, 7, 8).mapToObj(c -> insert(c, 0)).toArray(String[]::new));
        onlyOn(0, "DELETE FROM %s WHERE k = 1 AND c IN (3, 7)");
        onlyOn(1, "DELETE FROM %s WHERE k = 1 AND c < 2", "DELETE FROM %s WHERE k = 1 AND c > 8");

        assertThat(rows("WHERE k = 1 ORDER BY c " + order + " LIMIT 2", pageSize))
                .containsExactly(first, second);
    }

    @Test
    void anIndexFindsAFreshValueOnOneReplicaAndNoStaleOne() {
        onlyOn(0, set(1, "a = 5"), set(2, "a = 6"), set(3, "a = 5"));
        onlyOn(1, set(1, "a = 6"), set(2, "a = 5"), "DELETE FROM %s WHERE k = 1 AND c = 3");

        assertThat(rows("WHERE a = 5 LIMIT 1")).containsExactly(2);
    }

    @Test
    void twoIndexesFindARowOfWhichEachReplicaHasOneColumn() {
        onlyOn(0, set(1, "a = 5"), set(2, "a = 5"));
        onlyOn(1, set(1, "b = 6"), set(3, "b = 6"));

        assertThat(rows("WHERE a = 5 AND b = 6")).containsExactly(1);
    }

    @Test
    void aFilterOnADescendingColumnKeepsItsSense() {
        onlyOn(0, insert(1, 0), insert(3, 0));
        onlyOn(1, insert(2, 0), insert(4, 0));

        assertThat(rows("WHERE c > 2 ALLOW FILTERING")).containsExactly(4, 3);
    }

    @Test
    void aRowIsFoundBehindMoreDeadRowsThanAPageHolds() {
        String dead = IntStream.range(1, 20_000).mapToObj(Integer::toString).collect(Collectors.joining(","));
        onlyOn(0, insert(0, 0), insert(19_999, 0));
        onlyOn(1, "DELETE FROM %s WHERE k = 1 AND c IN (" + dead + ")");

        assertThat(rows("WHERE k = 1 LIMIT 1")).containsExactly(0);
    }

    @Test
    void aSliceSeesStaticsAndAPartitionDeletionInFilesThatHaveNoneOfItsRows() {
        onlyOn(0, insert(1, 0));
        onlyOn(1, "DELETE FROM %s WHERE k = 1", "UPDATE %s SET s = 7 WHERE k = 1", insert(100, 0));
        onlyOn(0, insert(2, 0));

        assertThat(session.execute("SELECT c, s FROM ks.t WHERE k = 1 AND c < 10")
                        .all())
                .extracting(row -> List.of(row.getInt("c"), row.getInt("s")))
                .containsExactly(List.of(2, 7));
    }

    private static String set(int c, String assignment) {
        return "UPDATE %s SET " + assignment + " WHERE k = 1 AND c = " + c;
    }

    private static String insert(int c, int v) {
        return "INSERT INTO %s (k, c, v) VALUES (1, " + c + ", " + v + ")";
    }

    private static List<Integer> rows(String clauses) {
        return rows(clauses, 100);
    }

    private static List<Integer> rows(String clauses, int pageSize) {
        return session.execute(SimpleStatement.newInstance("SELECT c FROM ks.t " + clauses)
                        .setPageSize(pageSize))
                .map(row -> row.getInt(0))
                .all();
    }

    /** Runs the statements on a table of the same shape, and puts what they wrote into a file of one node. */
    private static void onlyOn(int node, String... statements) {
        session.execute("TRUNCATE ks.draft");
        Stream.of(statements).forEach(statement -> session.execute(statement.formatted("ks.draft")));
        Server server = cluster.nodes().servers().get(node);
        Map<String, Table> tables = server.joined()
                .join()
                .metadata()
                .schema()
                .keyspace("ks")
                .orElseThrow()
                .tables();
        TableId table = tables.get("t").id();
        Store store = server.node().store();
        Loop loop = server.ports().scheduler().requestLoops().getFirst();
        Query query = Query.everything(tables.get("draft").id(), new Scope.Range(TokenRange.ALL), 0);
        while (query != null) {
            Page page = completedFuture(query)
                    .thenComposeAsync(next -> store.read(next, Part.WHOLE, loop), loop)
                    .join();
            completedFuture(page)
                    .thenComposeAsync(_ -> store.write(Mutation.of(table, page.data()), loop), loop)
                    .join();
            query = page.end() == null ? null : query.resumed(page.end(), Integer.MAX_VALUE);
        }
        store.maintenance().flush(Set.of(table)).join();
    }
}
