package dev.ringfort.cql.engine;

import static dev.ringfort.core.type.Numbers.ofInt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.CoordinationException;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Idempotency;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.Onlooker;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.api.Warnings;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class WriteTest {
    private final Client client = new Client(
            "CREATE TABLE t (k int, c int, v blob, PRIMARY KEY (k, c))", "CREATE TABLE u (k int PRIMARY KEY)");

    private void batch(Batch.Item... items) {
        client.simulation.await(client.session.batch(new Batch(Batch.Kind.LOGGED, List.of(items)), Client.PLAIN));
    }

    private static Bytes zeros(int length) {
        return Bytes.wrap(new byte[length]);
    }

    @Test
    void aBatchSendsOneMutationForEachPartitionWithOneTimestamp() {
        Bytes insert =
                client.prepare("INSERT INTO t (k, c, v) VALUES (?, ?, 0x)").id();
        batch(
                new Batch.Prepared(insert, Values.of(ofInt(1), ofInt(2))),
                new Batch.Text("INSERT INTO u (k) VALUES (?)", Values.of(ofInt(1))),
                new Batch.Prepared(insert, Values.of(ofInt(2), ofInt(1))),
                new Batch.Prepared(insert, Values.of(ofInt(1), ofInt(1))));
        assertThat(client.cluster.written).hasSize(1);
        assertThat(client.cluster.written.getFirst())
                .extracting(mutation -> mutation.updates().size())
                .containsExactly(2, 1);
        assertThat(client.rows("SELECT k, c FROM t")).containsExactly("1 | 1", "1 | 2", "2 | 1");
        assertThat(Set.copyOf(client.rows("SELECT writetime(v) FROM t"))).hasSize(1);
    }

    @Test
    void aBatchWithABadStatementSendsNothing() {
        var good = new Batch.Text("INSERT INTO u (k) VALUES (1)", Values.NONE);
        assertThatThrownBy(() -> batch(good, new Batch.Text("SELECT * FROM u", Values.NONE)))
                .isInstanceOf(CqlException.Invalid.class);
        assertThatThrownBy(() -> batch(good, new Batch.Prepared(zeros(16), Values.NONE)))
                .isInstanceOf(CqlException.Unprepared.class);
        assertThatThrownBy(() -> batch(good, new Batch.Text("BEGIN BATCH APPLY BATCH", Values.NONE)))
                .hasMessageContaining("cannot hold another batch");
        batch();
        assertThat(client.cluster.written).isEmpty();
    }

    @Test
    void onlyABatchThatIsLargeOrWideOverSeveralPartitionsGetsAWarning() {
        String ten = "DELETE FROM u WHERE k IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9) ";
        String eleven = ten + "DELETE FROM u WHERE k = 10 ";
        String large = "UPDATE t SET v = 0x" + "00".repeat(6000) + " WHERE c = 0 AND k IN ";
        assertThat(warnings("BEGIN UNLOGGED BATCH " + ten + "APPLY BATCH")).isEmpty();
        assertThat(warnings("BEGIN BATCH " + eleven + "APPLY BATCH")).isEmpty();
        assertThat(warnings("BEGIN UNLOGGED BATCH " + eleven + "APPLY BATCH"))
                .singleElement()
                .asString()
                .startsWith("Unlogged batch covering 11 partitions");
        assertThat(warnings(large + "(1, 2)")).isEmpty();
        assertThat(warnings("BEGIN BATCH " + large + "(1) APPLY BATCH")).isEmpty();
        assertThat(warnings("BEGIN BATCH " + large + "(1, 2) APPLY BATCH"))
                .singleElement()
                .asString()
                .contains("over 2 partitions");
    }

    private List<String> warnings(String cql) {
        List<String> warnings = new ArrayList<>();
        client.run(cql, Client.PLAIN.warningTo(warnings::add));
        return warnings;
    }

    @Test
    void aJsonObjectCanBeBoundBesideOtherMarkers() {
        Result.Prepared insert = client.prepare("INSERT INTO t JSON ? USING TIMESTAMP ?");
        assertThat(insert.markers()).extracting(marker -> marker.name()).containsExactly("[json]", "[timestamp]");
        client.execute(insert, Client.with(Bytes.utf8("{\"k\": 1, \"c\": 2, \"v\": \"0x03\"}"), Numbers.ofLong(4)));
        assertThat(client.rows("SELECT k, c, v, writetime(v) FROM t")).containsExactly("1 | 2 | 0x03 | 4");
        assertThatThrownBy(() -> client.execute(insert, Client.with(null, Numbers.ofLong(4))))
                .isInstanceOf(CqlException.Invalid.class);
    }

    @Test
    void laterWritesWinThoughTheClockStandsStill() {
        client.run("INSERT INTO t (k, c, v) VALUES (1, 1, 0xff)");
        client.run("DELETE FROM t WHERE k = 1");
        client.run("INSERT INTO t (k, c, v) VALUES (1, 1, 0x00)");
        assertThat(client.rows("SELECT v FROM t")).containsExactly("0x00");
    }

    @Test
    void theClientMayGiveTheTimestampTheKeyspaceAndThePresent() {
        client.run("USE system");
        Function<Long, Options> at = now -> new Options(
                Level.ONE,
                Values.NONE,
                0,
                null,
                Level.SERIAL,
                42,
                "ks",
                now,
                Warnings.IGNORED,
                Idempotency.NONE,
                null,
                Onlooker.NOBODY);
        client.run("INSERT INTO t (k, c, v) VALUES (1, 1, 0x) USING TTL 10", at.apply(1000L));
        assertThat(Shown.rows((Result.Rows) client.run("SELECT writetime(v), ttl(v) FROM t", at.apply(1003L))))
                .containsExactly("42 | 7");
    }

    @Test
    void nowGivesRisingTimeUuidsAndUuidRandomOnes() {
        client.run("CREATE TABLE e (k int, id timeuuid, n int, r uuid, PRIMARY KEY (k, id))");
        Result.Prepared insert = client.prepare("INSERT INTO e (k, id, n, r) VALUES (0, now(), ?, uuid())");
        IntStream.range(0, 4).forEach(n -> client.execute(insert, Client.with(ofInt(n))));
        assertThat(client.rows("SELECT n FROM e WHERE k = 0 AND id <= max_timeuuid(current_timestamp())"))
                .containsExactly("0", "1", "2", "3");
        assertThat(client.rows("SELECT r FROM e"))
                .doesNotHaveDuplicates()
                .allMatch(id -> UUID.fromString(id).version() == 4);
    }

    @Test
    void keysAndMutationsAreRefusedJustPastTheirLimits() {
        client.run("CREATE TABLE b (k blob, c blob, PRIMARY KEY (k, c))");
        String insert = "INSERT INTO b (k, c) VALUES (?, ?)";
        client.run(insert, zeros(Limits.KEY_BYTES), zeros(Limits.KEY_BYTES));
        assertThatThrownBy(() -> client.run(insert, zeros(Limits.KEY_BYTES + 1), zeros(1)))
                .hasMessageContaining("partition key has 65536 bytes");
        assertThatThrownBy(() -> client.run(insert, zeros(1), zeros(Limits.KEY_BYTES + 1)))
                .hasMessageContaining("clustering key has 65536 bytes");

        Bytes half = zeros(Mutation.LARGEST / 2);
        assertThatThrownBy(() -> client.run("UPDATE t SET v = ? WHERE k = 1 AND c IN (1, 2)", half))
                .hasMessageContaining("to one partition");
        assertThatThrownBy(() -> client.run(
                        "BEGIN BATCH UPDATE t SET v = ? WHERE k = 1 AND c = 1 UPDATE t SET v = ? WHERE k = 1 AND c = 2 APPLY BATCH",
                        half,
                        half))
                .hasMessageContaining("to one partition");
        Bytes many = Parts.ofElements(
                IntStream.range(0, 1000).mapToObj(Numbers::ofInt).toList());
        assertThatThrownBy(() -> client.run("UPDATE t SET v = ? WHERE k IN ? AND c = 1", half, many))
                .hasMessageContaining("writes more than the limit");
        assertThat(client.cluster.written).hasSize(1);
    }

    @Test
    void anyIsForWritesAloneAndSerialForReadsOfOnePartition() {
        client.run("INSERT INTO u (k) VALUES (1)", Options.of(Level.ANY, Values.NONE));
        assertThat(client.cluster.lastConsistency).isEqualTo(Consistency.ANY);
        assertThatThrownBy(() -> client.run("SELECT * FROM u", Options.of(Level.ANY, Values.NONE)))
                .hasMessageContaining("for writes only");
        assertThatThrownBy(() -> client.run("SELECT * FROM u", Options.of(Level.SERIAL, Values.NONE)))
                .hasMessageContaining("one partition");
        assertThatThrownBy(() ->
                        client.run("INSERT INTO u (k) VALUES (1) IF NOT EXISTS", Options.of(Level.SERIAL, Values.NONE)))
                .hasMessageContaining("a level for reads");
        client.run("SELECT * FROM u WHERE k = 1", Options.of(Level.LOCAL_SERIAL, Values.NONE));
        assertThat(client.cluster.lastConsistency).isEqualTo(Consistency.LOCAL_QUORUM);
    }

    @Test
    void onlyALoggedBatchOverSeveralPartitionsGoesThroughTheLog() {
        String two = " BATCH INSERT INTO u (k) VALUES (1); INSERT INTO u (k) VALUES (%d); APPLY BATCH";
        client.run("BEGIN UNLOGGED" + two.formatted(2));
        client.run("BEGIN" + two.formatted(1));
        assertThat(client.cluster.loggedBatches).isZero();

        client.cluster.failure = new CoordinationException.WriteTimeout(Consistency.ONE, 1, 0);
        assertThatThrownBy(() -> client.run("BEGIN" + two.formatted(2)))
                .isInstanceOfSatisfying(
                        CqlException.WriteTimeout.class,
                        timeout -> assertThat(timeout.writeType()).isEqualTo(CqlException.WriteType.BATCH));
        assertThat(client.cluster.loggedBatches).isOne();
    }

    @Test
    void coordinationFailuresCarryWhatTheProtocolNeeds() {
        Options quorum = Options.of(Level.QUORUM, Values.NONE);
        client.cluster.failure = new CoordinationException.WriteTimeout(Consistency.QUORUM, 2, 1);
        assertThatThrownBy(() -> client.run("DELETE FROM u WHERE k IN (1, 2)", quorum))
                .isInstanceOfSatisfying(CqlException.WriteTimeout.class, timeout -> {
                    assertThat(timeout.shortfall()).isEqualTo(new CqlException.Shortfall(Level.QUORUM, 2, 1));
                    assertThat(timeout.writeType()).isEqualTo(CqlException.WriteType.UNLOGGED_BATCH);
                });
        client.cluster.failure = new CoordinationException.ReplicaFailure(
                Consistency.QUORUM, 2, 1, new TreeMap<>(Map.of(MemoryCluster.OTHER, "disk")));
        assertThatThrownBy(() -> client.run("SELECT * FROM u", quorum))
                .isInstanceOfSatisfying(
                        CqlException.ReadFailure.class,
                        failure -> assertThat(failure.failed()).containsExactly(InetAddress.ofLiteral("127.0.0.2")));
        client.cluster.failure = new CoordinationException.Unavailable(Consistency.QUORUM, null, 2, 1);
        assertThatThrownBy(() -> client.run("SELECT * FROM u", quorum)).isInstanceOf(CqlException.Unavailable.class);
    }
}
