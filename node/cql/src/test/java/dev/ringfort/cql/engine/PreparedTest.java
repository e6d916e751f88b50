package dev.ringfort.cql.engine;

import static dev.ringfort.core.type.Numbers.ofInt;
import static dev.ringfort.cql.engine.Client.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Session;
import dev.ringfort.cql.api.Values;
import java.util.List;
import org.junit.jupiter.api.Test;

final class PreparedTest {
    private static final String TABLE =
            "CREATE TABLE t (a int, b text, c int, d int, v text, PRIMARY KEY ((a, b), c, d))";
    private static final Bytes X = Bytes.utf8("x");

    private final Client client = new Client(TABLE);

    private List<String> markers(String cql) {
        return client.prepare(cql).markers().stream()
                .map(marker -> marker.name() + " " + marker.type().cql())
                .toList();
    }

    @Test
    void markersAreNamedAndTypedInTheOrderOfTheText() {
        assertThat(markers(
                        "UPDATE t USING TTL ? AND TIMESTAMP :at SET v = ? WHERE b = ? AND a IN ? AND c = ? AND d = 1"))
                .containsExactly("[ttl] int", "at bigint", "v text", "b text", "in(a) list<int>", "c int");
        assertThat(
                        markers(
                                "SELECT v FROM t WHERE token(a, b) > ? AND (c, d) > ? PER PARTITION LIMIT ? LIMIT ? ALLOW FILTERING"))
                .containsExactly(
                        "partition key token bigint",
                        "(c,d) frozen<tuple<int, int>>",
                        "[per_partition_limit] int",
                        "[limit] int");
    }

    @Test
    void manyNamedMarkersWithTypeHintsAreNotTakenForTheEntriesOfAMap() {
        assertThat(markers("SELECT (int) :p, (int) :q, (text) :r, (int) :s, (int) :t FROM t"))
                .containsExactly("p int", "q int", "r text", "s int", "t int");
    }

    @Test
    void driversLearnWhichMarkersGiveThePartitionKey() {
        assertThat(client.prepare("INSERT INTO t (v, b, c, d, a) VALUES (?, ?, 1, 1, ?)")
                        .partitionKeyIndexes())
                .containsExactly(2, 1);
        assertThat(client.prepare("SELECT v FROM t WHERE a = ? AND b = 'x'").partitionKeyIndexes())
                .isEmpty();
        assertThat(client.prepare("SELECT v FROM t WHERE a IN (?, ?) AND b = ?").partitionKeyIndexes())
                .isEmpty();
    }

    @Test
    void nullDeletesACellAndUnsetLeavesIt() {
        Result.Prepared insert =
                client.prepare("INSERT INTO t (a, b, c, d, v) VALUES (1, 'x', 1, 1, ?) USING TTL ? AND TIMESTAMP ?");
        client.execute(insert, with(X, null, Values.UNSET));
        client.execute(insert, with(Values.UNSET, Values.UNSET, Values.UNSET));
        assertThat(client.rows("SELECT v FROM t LIMIT ?", Values.UNSET)).containsExactly("'x'");
        client.execute(insert, with(null, Values.UNSET, Values.UNSET));
        assertThat(client.rows("SELECT v FROM t")).containsExactly("null");
        assertThatThrownBy(() -> client.run("DELETE FROM t WHERE a = ? AND b = 'x'", Values.UNSET))
                .hasMessage("The value for a cannot be unset.");
    }

    @Test
    void namedValuesComeInAnyOrderAndServeRepeatedMarkers() {
        client.run(
                "INSERT INTO t (a, b, c, d) VALUES (:n, :text, :n, ?)",
                Options.of(Level.ONE, new Values(new Bytes[] {ofInt(9), X, ofInt(4)}, List.of("d", "text", "n"))));
        assertThat(client.rows("SELECT a, b, c, d FROM t")).containsExactly("4 | 'x' | 4 | 9");
    }

    @Test
    void listsAndTuplesCanBeBound() {
        client.run(
                "UPDATE t SET v = 'y' WHERE a = 1 AND b = 'x' AND c IN ? AND d = 0",
                Parts.ofElements(List.of(ofInt(3), ofInt(1), ofInt(2))));
        var tuple = new Encoder();
        Parts.write(ofInt(1), tuple);
        Parts.write(ofInt(0), tuple);
        assertThat(client.rows("SELECT c FROM t WHERE a = 1 AND b = 'x' AND (c, d) > ?", tuple.toBytes()))
                .containsExactly("2", "3");
    }

    @Test
    void valuesThatAreNotOfTheirTypeAreRefused() {
        assertThatThrownBy(() -> client.run("SELECT v FROM t WHERE a = ? AND b = 'x'", Numbers.ofLong(1)))
                .isInstanceOf(CqlException.Invalid.class)
                .hasMessage("The value bound for a is not a valid int: it has 8 bytes instead of 4.");
        assertThatThrownBy(() -> client.run("SELECT v FROM t WHERE a = 1 AND b = ?", ofInt(-1)))
                .hasMessageContaining("not UTF-8");
        assertThatThrownBy(() -> client.run("SELECT v FROM t WHERE a IN ? AND b = 'x'", ofInt(Integer.MAX_VALUE)))
                .isInstanceOf(CqlException.Invalid.class);
        assertThatThrownBy(() -> client.run("SELECT v FROM t LIMIT ?"))
                .hasMessageContaining("1 bind markers, but 0 values");
    }

    @Test
    void anIdIsTheSameOnEveryNodeAndDependsOnTheKeyspaceOnlyIfTheTextDoes() {
        Session restarted = client.newSession();
        Result.Prepared qualified = client.prepare("SELECT v FROM ks.t");
        assertThatThrownBy(() -> client.simulation.await(restarted.execute(qualified.id(), Client.PLAIN)))
                .isInstanceOf(CqlException.Unprepared.class);
        assertThat(client.simulation.await(restarted.prepare("SELECT v FROM ks.t", null)))
                .isEqualTo(qualified);
        Result.Prepared implied = client.prepare("SELECT v FROM t");
        assertThat(client.simulation.await(restarted.prepare("SELECT v FROM t", "ks")))
                .isEqualTo(implied);

        client.run("CREATE KEYSPACE other WITH replication = {'class': 'SimpleStrategy'}");
        client.run("USE other");
        client.run(TABLE);
        assertThat(client.prepare("SELECT v FROM t").id()).isNotEqualTo(implied.id());
    }

    @Test
    void aPlanOutlivesOtherChangesButNotItsTable() {
        Result.Prepared select = client.prepare("SELECT * FROM t");
        client.run("CREATE TABLE u (k int PRIMARY KEY)");
        assertThat(client.execute(select, Client.PLAIN)).isInstanceOf(Result.Rows.class);
        client.run("DROP TABLE t");
        client.run("CREATE TABLE t (k int PRIMARY KEY)");
        assertThatThrownBy(() -> client.execute(select, Client.PLAIN)).isInstanceOf(CqlException.Unprepared.class);
        Result.Prepared again = client.prepare("SELECT * FROM t");
        assertThat(again.id()).isEqualTo(select.id());
        assertThat(again.result().id()).isNotEqualTo(select.result().id());
    }

    @Test
    void aFullCacheKeepsWhatIsInUseAndWhatWasJustPrepared() {
        String padding = " ".repeat(200_000);
        Result.Prepared idle = client.prepare("SELECT a FROM t");
        Result.Prepared busy = client.prepare("SELECT b FROM t");
        for (int i = 1; i <= 15; i++) {
            client.execute(busy, Client.PLAIN);
            client.execute(client.prepare("SELECT v FROM t LIMIT " + i + padding), Client.PLAIN);
        }
        assertThatThrownBy(() -> client.execute(idle, Client.PLAIN)).isInstanceOf(CqlException.Unprepared.class);
    }
}
