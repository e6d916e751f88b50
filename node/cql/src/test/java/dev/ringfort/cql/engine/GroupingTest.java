package dev.ringfort.cql.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.cql.api.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What groups, DISTINCT and filters cost, and how their pages end; their answers are in the scripts. */
final class GroupingTest {
    private final Client client =
            new Client("CREATE TABLE t (k int, a int, b int, s int STATIC, v decimal, PRIMARY KEY (k, a, b))");

    private static Bytes upTo(int count) {
        return Parts.ofElements(
                IntStream.range(0, count).mapToObj(Numbers::ofInt).toList());
    }

    private void fill(int partitions, int groups, int rows) {
        client.run(
                "UPDATE t SET v = 1, s = 0 WHERE k IN ? AND a IN ? AND b IN ?",
                upTo(partitions),
                upTo(groups),
                upTo(rows));
    }

    private long rowsAskedFor() {
        return client.cluster.read.stream().mapToLong(Query::wantedRows).sum();
    }

    private List<String> warnings(String cql) {
        List<String> warnings = new ArrayList<>();
        client.run(cql, Client.PLAIN.warningTo(warnings::add));
        return warnings;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT DISTINCT k FROM t",
                "SELECT k FROM t PER PARTITION LIMIT 3",
                "SELECT k, count(*) FROM t GROUP BY k, a PER PARTITION LIMIT 1",
                "SELECT k FROM t WHERE s = 1 ALLOW FILTERING"
            })
    void littleIsReadOfWidePartitionsWhoseRestIsOfNoUse(String cql) {
        fill(10, 500, 2);
        client.run(cql);
        assertThat(rowsAskedFor()).isLessThan(1000);
    }

    @Test
    void narrowPartitionsAreStillReadManyAtATime() {
        fill(2000, 2, 2);
        assertThat(client.rows("SELECT DISTINCT k FROM t")).hasSize(2000);
        assertThat(client.cluster.read).hasSizeLessThan(10);
    }

    @Test
    void aSlowScanEndsItsPagesBetweenGroups() {
        fill(3, 4, 5);
        client.run("UPDATE t SET s = 1 WHERE k IN (7, 8)");
        for (String cql : List.of(
                "SELECT k, a, count(*) FROM t GROUP BY k, a PER PARTITION LIMIT 3 LIMIT 10",
                "SELECT k, count(*) FROM t WHERE k IN (0, 1, 7, 8, 9) GROUP BY k",
                "SELECT a, b, count(*) FROM t WHERE k = 1 GROUP BY a ORDER BY a DESC")) {
            List<String> atOnce = client.rows(cql);
            client.cluster.mostRowsInPage = 2;
            client.cluster.onRead = () -> client.simulation.runFor(Duration.ofMillis(1100));
            var first = (Result.Rows) client.run(cql, Client.PLAIN.paged(100, null));
            assertThat(first.count()).as(cql).isBetween(1, atOnce.size() - 1);
            assertThat(client.pagedRows(cql, 100)).as(cql).isEqualTo(atOnce);
        }
    }

    @Test
    void severalPartitionsAreSortedOnlyByTheColumnsOfOrderBy() {
        fill(2, 2, 2);
        client.run("UPDATE t SET s = 1 WHERE k = 2");
        assertThat(client.rows("SELECT k, a, b FROM t WHERE k IN (2, 1, 0) ORDER BY a LIMIT 4"))
                .containsExactly("2 | null | null", "0 | 0 | 0", "0 | 0 | 1", "1 | 0 | 0");
        assertThat(client.rows("SELECT k, a, count(*) FROM t WHERE k IN (0, 1) GROUP BY k, a ORDER BY a DESC LIMIT 3"))
                .containsExactly("0 | 1 | 2", "1 | 1 | 2", "0 | 0 | 2");
    }

    @Test
    void markersAndAggregatesStandSideBySide() {
        fill(1, 2, 3);
        assertThat(client.rows(
                        "SELECT max(b) + (int) ?, count(*) FROM t WHERE k = ? GROUP BY a LIMIT ?",
                        Numbers.ofInt(40),
                        Numbers.ofInt(0),
                        Numbers.ofInt(1)))
                .containsExactly("42 | 3");
    }

    @Test
    void decimalsWhoseExactSumWouldBeHugeAreRefused() {
        fill(1, 1, 2);
        client.run("UPDATE t SET v = 1e999999999 WHERE k = 0 AND a = 0 AND b = 1");
        assertThatThrownBy(() -> client.run("SELECT sum(v) FROM t")).hasMessageContaining("Cast them to double");
    }

    @Test
    void aggregatingSeveralPartitionsWarnsTheClient() {
        assertThat(warnings("SELECT count(*) FROM t"))
                .singleElement()
                .asString()
                .contains("all of ks.t");
        assertThat(warnings("SELECT count(*) FROM t WHERE k IN (1, 2)"))
                .singleElement()
                .asString()
                .contains("several partitions");
        assertThat(warnings("SELECT count(*) FROM t WHERE k = 1")).isEmpty();
        assertThat(warnings("SELECT count(*) FROM t WHERE token(k) > 0")).isEmpty();
    }

    @Test
    void readingManyDeletedRowsWarnsTheClient() {
        client.run("DELETE FROM t WHERE k = 1 AND a = 1 AND b IN ?", upTo(1001));
        assertThat(warnings("SELECT * FROM t WHERE k = 1"))
                .singleElement()
                .asString()
                .contains("1001 deleted");
        assertThat(warnings("SELECT * FROM t WHERE k = 1 AND a > 1")).isEmpty();
    }
}
