package dev.ringfort.cql.engine;

import static dev.ringfort.core.type.Numbers.ofInt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.CoordinationException;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Idempotency;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Onlooker;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Session;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.api.Warnings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the script {@code elements.txt} cannot say about collections that are not frozen. */
final class ElementsTest {
    private static final String ROW = " WHERE k = 0 AND c = 0";

    private final Client client = new Client(
            "CREATE TYPE point (x int, y int)",
            "CREATE TABLE t (k int, c int, l list<int>, s set<int>, m map<text, int>, p point, PRIMARY KEY (k, c))");

    private void sendAt(Session coordinator, long timestamp, String cql) {
        client.simulation.await(coordinator.query(
                cql,
                new Options(
                        Level.ONE,
                        Values.NONE,
                        0,
                        null,
                        Level.SERIAL,
                        timestamp,
                        "ks",
                        Options.ABSENT,
                        Warnings.IGNORED,
                        Idempotency.NONE,
                        null,
                        Onlooker.NOBODY)));
    }

    private List<Integer> list() {
        Bytes value = Parts.fields(((Result.Rows) client.run("SELECT l FROM t" + ROW)).data())
                .getFirst();
        return Parts.elements(value, 1).stream()
                .map(element -> (int) Numbers.read(element))
                .toList();
    }

    private static Bytes upTo(int count) {
        return Parts.ofElements(
                IntStream.range(0, count).mapToObj(Numbers::ofInt).toList());
    }

    @Test
    void listOrderFollowsTheClientsTimestampsAndNotTheCoordinatorsClocks() {
        sendAt(client.session, 300, "UPDATE t SET l = [-3] + l, l = l + [3]" + ROW);
        client.simulation.runFor(Duration.ofSeconds(1));
        sendAt(client.newSession(), -100, "UPDATE t SET l = [-1] + l, l = l + [1]" + ROW);
        client.simulation.runFor(Duration.ofSeconds(1));
        sendAt(client.newSession(), 200, "UPDATE t SET l = [-2] + l, l = l + [2]" + ROW);
        assertThat(list()).containsExactly(-3, -2, -1, 1, 2, 3);
    }

    @Test
    void appendsWithOneTimestampAreAllKeptThoughTheirCoordinatorsClocksAgree() {
        for (int i = 0; i < 20; i++) {
            sendAt(client.newSession(), 5, "UPDATE t SET l += [7]" + ROW);
        }
        assertThat(list()).hasSize(20);
    }

    @Test
    void aRepeatedOverwriteDoesNotDoubleTheList() {
        sendAt(client.session, 5, "UPDATE t SET l = [1, 2]" + ROW);
        sendAt(client.newSession(), 5, "UPDATE t SET l = [1, 2]" + ROW);
        assertThat(list()).containsExactly(1, 2);
    }

    @Test
    void aLongBatchKeepsItsOrderAtBothEndsAndReadsEachPartitionOnce() {
        client.run("UPDATE t SET l = [1000000]" + ROW);
        Bytes extend = client.prepare("UPDATE t SET l = [?] + l, l += [?], l -= [1000000]" + ROW)
                .id();
        List<Batch.Item> items = IntStream.range(0, 3000)
                .<Batch.Item>mapToObj(i -> new Batch.Prepared(extend, Values.of(ofInt(-1 - i), ofInt(i))))
                .toList();
        client.simulation.await(client.session.batch(new Batch(Batch.Kind.LOGGED, items), Client.PLAIN));
        assertThat(client.cluster.read).hasSize(1);
        assertThat(list()).isEqualTo(IntStream.range(-3000, 3000).boxed().toList());
    }

    @Test
    void aLargeListKeepsItsOrder() {
        client.run("UPDATE t SET l = ?" + ROW, upTo(200_000));
        client.run("UPDATE t SET l -= ?" + ROW, upTo(100_000));
        assertThat(list()).isEqualTo(IntStream.range(100_000, 200_000).boxed().toList());
    }

    @Test
    void onlyChangesByIndexOrValueReadAndTheyDoAtTheWritesLevel() {
        client.run("UPDATE t SET l = [1, 2], s += {1}, m['a'] = 1, p.x = 1" + ROW);
        client.run("UPDATE t SET l += [3], l = [0] + l, s -= {1}, m -= {'a'}" + ROW);
        assertThat(client.cluster.read).isEmpty();

        List<Consistency> levels = new ArrayList<>();
        client.cluster.onRead = () -> levels.add(client.cluster.lastConsistency);
        client.run("DELETE l[0] FROM t" + ROW, Options.of(Level.LOCAL_QUORUM, Values.NONE));
        assertThat(levels).containsExactly(Consistency.LOCAL_QUORUM);
        assertThatThrownBy(() -> client.run("DELETE l[0] FROM t" + ROW, Options.of(Level.ANY, Values.NONE)))
                .isInstanceOf(CqlException.Invalid.class)
                .hasMessageContaining("reads it first");
    }

    @Test
    void theReadFollowsShortPagesOverManyPartitions() {
        client.run("UPDATE t SET l = [1, 2] WHERE k IN ? AND c IN (0, 1, 2)", upTo(50));
        client.cluster.mostRowsInPage = 1;
        client.run("UPDATE t SET l[0] = 7, l -= [2] WHERE k IN ? AND c IN (2, 0, 1)", upTo(50));
        assertThat(client.rows("SELECT l FROM t")).hasSize(150).containsOnly("[7]");
    }

    @Test
    void aFailedReadIsAReadFailureAndNothingIsWritten() {
        client.cluster.failure = new CoordinationException.ReadTimeout(Consistency.ONE, 1, 0, false);
        assertThatThrownBy(() -> client.run("UPDATE t SET l -= [1], s += {1}" + ROW))
                .isInstanceOf(CqlException.ReadTimeout.class);
        client.cluster.failure = null;
        assertThatThrownBy(() -> client.run("UPDATE t SET l -= [1] WHERE k IN ? AND c IN ?", upTo(300), upTo(300)))
                .hasMessageContaining("65535 rows at most");
        assertThat(client.cluster.written).isEmpty();
    }

    @Test
    void eachElementExpiresByItselfAndTheLastTakesTheRowWithIt() {
        client.run("UPDATE t USING TTL 20 SET l = [1, 2], m = {'a': 1}, p.x = 1" + ROW);
        client.run("UPDATE t USING TTL 10 SET l[0] = 3, m['b'] = 2, s += {1}, p.y = 2" + ROW);
        assertThat(client.rows("SELECT l, m, s, p.y FROM t")).containsExactly("[3, 2] | {'a': 1, 'b': 2} | {1} | 2");
        client.simulation.runFor(Duration.ofSeconds(10));
        assertThat(client.rows("SELECT l, m, s, p.y FROM t")).containsExactly("[2] | {'a': 1} | null | null");
        client.simulation.runFor(Duration.ofSeconds(10));
        assertThat(client.rows("SELECT l FROM t")).isEmpty();
    }

    @Test
    void anUnsetValueChangesNothingButAKeyOrAnIndexToSetIsNeeded() {
        client.run("UPDATE t SET l = [1], s = {1}, m = {'a': 1}, p = {x: 1}" + ROW);
        for (String change :
                List.of("l = ?", "l += ?", "l -= ?", "l[0] = ?", "s -= ?", "m['a'] = ?", "p = ?", "p.x = ?")) {
            client.run("UPDATE t SET " + change + ROW, Values.UNSET);
        }
        client.run("DELETE l[?] FROM t" + ROW, Values.UNSET);
        for (String start : List.of("UPDATE t SET l[?] = 1", "UPDATE t SET m[?] = 1", "DELETE s[?] FROM t")) {
            assertThatThrownBy(() -> client.run(start + ROW, Values.UNSET)).hasMessageContaining("unset");
        }
        assertThat(client.cluster.written).hasSize(1);
    }

    @Test
    void markersAreNamedAndTypedAsDriversExpect() {
        assertThat(client.prepare("UPDATE t SET l[?] = ?, m[?] = ?, m = m - ?, p.y = ?" + ROW)
                        .markers())
                .extracting(marker -> marker.name() + " " + marker.type().cql())
                .containsExactly("idx(l) int", "value(l) int", "key(m) text", "value(m) int", "m set<text>", "p.y int");
    }
}
