package dev.ringfort.cql.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Result;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class ReadTest {
    private final Client client = new Client("CREATE TABLE t (k int, c int, v blob, PRIMARY KEY (k, c))");

    private static Bytes upTo(int count) {
        return Parts.ofElements(
                IntStream.range(0, count).mapToObj(Numbers::ofInt).toList());
    }

    private Result.Rows page(String cql, int size, Bytes state) {
        return (Result.Rows) client.run(cql, Client.PLAIN.paged(size, state));
    }

    @Test
    void aSingleRowOrAShortSliceTakesOneReadAndHasNoNextPage() {
        client.run("UPDATE t SET v = 0x WHERE k = 1 AND c IN ?", upTo(50));
        assertThat(page("SELECT v FROM t WHERE k = 1 AND c = 7", 5000, null).pagingState())
                .isNull();
        assertThat(page("SELECT v FROM t WHERE k = 1 AND c >= 7 LIMIT 20", 5000, null)
                        .pagingState())
                .isNull();
        assertThat(client.cluster.read).extracting(Query::wantedRows).containsExactly(5000, 20);
    }

    @Test
    void manyPagesThatAreReadyAtOnceDoNotGrowTheStack() {
        client.run("UPDATE t SET v = 0x WHERE k = 19999 AND c = 1");
        assertThat(client.rows("SELECT count(*) FROM t WHERE k IN ?", upTo(20_000)))
                .containsExactly("1");
    }

    @Test
    void aPageEndsEarlyWhenItIsLarge() {
        client.run("UPDATE t SET v = ? WHERE k = 1 AND c IN ?", Bytes.wrap(new byte[1 << 20]), upTo(6));
        Result.Rows first = page("SELECT v FROM t", 100, null);
        assertThat(first.count()).isEqualTo(4);
        assertThat(page("SELECT v FROM t", 100, first.pagingState()).count()).isEqualTo(2);
    }

    @Test
    void aSlowScanGivesAnEmptyPageWithASuccessorAndLosesNothing() {
        client.run("UPDATE t SET v = 0x00 WHERE k = 1 AND c IN ?", upTo(30));
        client.run("UPDATE t SET v = 0x01 WHERE k = 1 AND c = 29");
        client.cluster.mostRowsInPage = 1;
        client.cluster.onRead = () -> client.simulation.runFor(Duration.ofMillis(300));
        String needle = "SELECT c FROM t WHERE v = 0x01 ALLOW FILTERING";
        Result.Rows first = page(needle, 10, null);
        assertThat(first.count()).isZero();
        assertThat(first.pagingState()).isNotNull();
        assertThat(client.pagedRows(needle, 10)).containsExactly("29");
    }

    @Test
    void aPagingStateIsCheckedLikeAnyInput() {
        client.run("UPDATE t SET v = 0x WHERE k = 1 AND c IN (1, 2, 3)");
        client.run("CREATE TABLE u (k int PRIMARY KEY)");
        Bytes state = page("SELECT * FROM t", 1, null).pagingState();
        for (int i = 1; i < state.length(); i++) {
            byte[] flipped = state.toArray();
            flipped[i] ^= 1;
            for (Bytes damaged : List.of(Bytes.wrap(flipped), state.slice(0, i))) {
                assertThatThrownBy(() -> page("SELECT * FROM t", 1, damaged)).isInstanceOf(CqlException.Protocol.class);
            }
        }
        assertThatThrownBy(() -> page("SELECT * FROM u", 1, state)).hasMessageContaining("another table");
        assertThatThrownBy(() -> page("SELECT * FROM t WHERE k = 2", 1, state))
                .hasMessageContaining("other partitions");
    }

    @Test
    void orderByOverSeveralPartitionsSortsThemTogetherButIsNotPaged() {
        client.run("UPDATE t SET v = 0x WHERE k = 1 AND c IN (1, 4, 5)");
        client.run("UPDATE t SET v = 0x WHERE k = 2 AND c IN (2, 3, 6)");
        String cql = "SELECT k, c FROM t WHERE k IN (1, 2) ORDER BY c DESC LIMIT 4";
        assertThat(client.rows(cql)).containsExactly("2 | 6", "1 | 5", "1 | 4", "2 | 3");
        assertThatThrownBy(() -> page(cql, 10, null)).hasMessageContaining("cannot be paged");
    }

    @Test
    void inRelationsThatMultiplyOutTooFarAreRefused() {
        client.run("CREATE TABLE w (k int, a int, b int, PRIMARY KEY (k, a, b))");
        assertThatThrownBy(() -> client.run("SELECT * FROM w WHERE k = 1 AND a IN ? AND b IN ?", upTo(300), upTo(300)))
                .hasMessageContaining("90000 keys");
    }

    /** Any bounds on any leading columns, in any mix of stored orders, select what comparing the values selects. */
    @Test
    void slicesAgreeWithComparingTuples() {
        var random = new Random(7);
        for (int orders = 0; orders < 8; orders++) {
            String table = "m" + orders;
            client.run(
                    "CREATE TABLE %s (k int, a int, b int, c int, v int, PRIMARY KEY (k, a, b, c)) WITH CLUSTERING ORDER BY (a %s, b %s, c %s)"
                            .formatted(table, order(orders & 1), order(orders & 2), order(orders & 4)));
            client.run("UPDATE " + table
                    + " SET v = 0 WHERE k = 0 AND a IN (0, 1, 2) AND b IN (0, 1, 2) AND c IN (0, 1, 2)");
            String select = "SELECT a, b, c FROM " + table + " WHERE k = 0";
            List<String> all = client.rows(select);
            for (int round = 0; round < 25; round++) {
                Bound lower = Bound.random(random, ">");
                Bound upper = Bound.random(random, "<");
                String cql = select + " AND " + lower.cql() + " AND " + upper.cql();
                assertThat(client.pagedRows(cql, 4))
                        .as(cql)
                        .isEqualTo(all.stream()
                                .filter(row -> lower.admits(row) && upper.admits(row))
                                .toList());
            }
        }
    }

    private static String order(int bit) {
        return bit == 0 ? "ASC" : "DESC";
    }

    private record Bound(String operator, List<String> digits) {
        static Bound random(Random random, String side) {
            return new Bound(
                    side + (random.nextBoolean() ? "=" : ""),
                    random.ints(1 + random.nextInt(3), 0, 3)
                            .mapToObj(Integer::toString)
                            .toList());
        }

        String cql() {
            return "(%s) %s (%s)"
                    .formatted(
                            String.join(", ", List.of("a", "b", "c").subList(0, digits.size())),
                            operator,
                            String.join(", ", digits));
        }

        boolean admits(String row) {
            int order = row.replace(" | ", "").substring(0, digits.size()).compareTo(String.join("", digits));
            return order == 0 ? operator.endsWith("=") : (order > 0) == operator.startsWith(">");
        }
    }
}
