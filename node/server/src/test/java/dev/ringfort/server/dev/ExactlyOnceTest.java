package dev.ringfort.server.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Idempotency keys through a real driver. Each request goes to the next of three nodes. */
class ExactlyOnceTest {
    private static DrivenCluster cluster;
    private static CqlSession session;

    @BeforeAll
    static void start(@TempDir Path folder) {
        cluster = DrivenCluster.start(folder, 3, "127.0.125.131");
        session = cluster.session();
        session.execute("CREATE TABLE ks.t (k int, c uuid, l list<int>, PRIMARY KEY (k, c))");
        session.execute("CREATE TABLE ks.lists (k int PRIMARY KEY, l list<int>, b blob)");
        session.execute("CREATE TABLE ks.named (k uuid PRIMARY KEY)");
        session.execute("CREATE TABLE ks.n (k int PRIMARY KEY, n counter)");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void theManualsTransferMovesTheMoneyOnceWhereverItsClientStartsOver() throws IOException {
        List<String> blocks = Pattern.compile("(?s)```sql\n(.*?)```")
                .matcher(Files.readString(Path.of("../../docs/exactly-once.md")).split("## A money transfer", 2)[1])
                .results()
                .map(block -> block.group(1))
                .toList();
        String debit = blocks.get(1);
        String credit = blocks.get(2);
        Stream.of(blocks.getFirst().split(";\n")).forEach(session::execute);

        for (List<String> attempt : List.of(List.of(debit), List.of(debit, credit), List.of(debit, credit))) {
            assertThat(attempt).allMatch(step -> session.execute(step).wasApplied());
        }

        assertThat(session.execute("SELECT owner, balance, amount FROM bank.accounts").all().stream()
                        .map(row -> row.getString(0) + " " + row.getInt(1) + " " + row.getInt(2)))
                .containsExactlyInAnyOrder("ada 70 -30", "bob 80 30");
        assertThat(session.execute(debit.replace("USING IDEMPOTENCY KEY 'transfer-17'", ""))
                        .wasApplied())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"1, exactly-once", "2, available"})
    void aPayloadMakesAnUnchangedStatementSafeToRetry(int partition, String mode) {
        PreparedStatement append = session.prepare("UPDATE ks.lists SET l = l + ? WHERE k = ?");
        PreparedStatement dropFirst = session.prepare("DELETE l[0] FROM ks.lists WHERE k = ?");
        PreparedStatement add = session.prepare("UPDATE ks.n SET n = n + ? WHERE k = ?");
        for (int attempt = 0; attempt < 4; attempt++) {
            session.execute(append.bind(List.of(1, 2, 3), partition).setCustomPayload(payload("a", mode)));
            session.execute(dropFirst.bind(partition).setCustomPayload(payload("b", "exactly-once")));
            session.execute(
                    BatchStatement.newInstance(BatchType.COUNTER, add.bind(5L, partition), add.bind(2L, partition))
                            .setCustomPayload(payload("a", mode)));
            session.execute(SimpleStatement.newInstance("INSERT INTO ks.t (k, c) VALUES (?, uuid())", partition)
                    .setCustomPayload(payload("a", mode)));
            session.execute(add.bind(100L, partition));
        }

        assertThat(one("SELECT l FROM ks.lists WHERE k = " + partition).getList(0, Integer.class))
                .containsExactly(2, 3);
        assertThat(one("SELECT n FROM ks.n WHERE k = " + partition).getLong(0)).isEqualTo(407);
        assertThat(one("SELECT count(*) FROM ks.t WHERE k = " + partition).getLong(0))
                .isEqualTo(1);
        assertThatThrownBy(
                        () -> session.execute(append.bind(List.of(9), partition).setCustomPayload(payload("a", mode))))
                .isInstanceOf(InvalidQueryException.class)
                .hasMessageContaining("other values");
    }

    @Test
    void aRetryGetsTheFirstOutcomeThoughTheRowHasChanged() {
        String wins = "INSERT INTO ks.lists (k, l) VALUES (3, [1]) IF NOT EXISTS USING IDEMPOTENCY KEY 1";
        String loses =
                "INSERT INTO ks.lists (k, l) VALUES (3, [2]) IF NOT EXISTS USING IDEMPOTENCY KEY 0xff AND TTL 60";
        assertThat(session.execute(wins).wasApplied()).isTrue();
        assertThat(session.execute(loses).wasApplied()).isFalse();
        session.execute("DELETE FROM ks.lists USING IDEMPOTENCY KEY 'gone' WHERE k = 3");

        assertThat(session.execute(wins).wasApplied()).isTrue();
        assertThat(one(loses).getList("l", Integer.class)).containsExactly(1);
        assertThat(session.execute(SimpleStatement.newInstance("SELECT * FROM ks.lists WHERE k = 3")
                        .setConsistencyLevel(DefaultConsistencyLevel.SERIAL)))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"11, DELETE, true", "12, DELETE n, true", "13, DELETE, false", "14, DELETE n, false"})
    void aCounterFollowsItsRequestsThoughAClientsClockIsAhead(int partition, String delete, boolean keyed) {
        List<String> requests = List.of(
                "UPDATE ks.n SET n = n + 1", delete + " FROM ks.n", "UPDATE ks.n SET n = n + 2", delete + " FROM ks.n");
        for (int i = 0; i < requests.size(); i++) {
            session.execute(SimpleStatement.newInstance(requests.get(i) + " WHERE k = " + partition)
                    .setQueryTimestamp((System.currentTimeMillis() + (i < 2 ? 60_000 : 0)) * 1000)
                    .setCustomPayload(keyed ? payload("step " + i, "exactly-once") : Map.of()));

            assertThat(one("SELECT sum(n) FROM ks.n WHERE k = " + partition).getLong(0))
                    .isEqualTo(List.of(1L, 0L, 2L, 0L).get(i));
        }
    }

    @Test
    void aRowOfSeveralPagesIsComparedAndSet() {
        ByteBuffer large = ByteBuffer.allocate(3 << 20);

        assertThat(session.execute("INSERT INTO ks.lists (k, b) VALUES (4, ?) IF NOT EXISTS", large)
                        .wasApplied())
                .isTrue();
        assertThat(session.execute("UPDATE ks.lists SET l = [1] WHERE k = 4 IF b = ?", large)
                        .wasApplied())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            DELETE FROM ks.lists USING IDEMPOTENCY KEY 'a' WHERE k IN (8, 9)                 | one partition
            DELETE FROM ks.lists USING IDEMPOTENCY KEY '' WHERE k = 8                        | 1 to 256 bytes
            DELETE FROM ks.lists USING IDEMPOTENCY KEY null WHERE k = 8                      | cannot be null
            DELETE FROM ks.lists USING IDEMPOTENCY KEY uuid() WHERE k = 8                    | same in a retry
            INSERT INTO ks.named (k) VALUES (uuid()) USING IDEMPOTENCY KEY 'a'               | would name another
            BEGIN BATCH USING IDEMPOTENCY KEY 1 DELETE FROM ks.n USING IDEMPOTENCY KEY 2 WHERE k = 8 APPLY BATCH | has two
            """)
    void aKeyThatCouldNotHoldIsRefused(String cql, String reason) {
        assertThatThrownBy(() -> session.execute(cql))
                .isInstanceOf(InvalidQueryException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({
        "DELETE FROM ks.lists WHERE k = 8 IF EXISTS, available, need a quorum",
        "DELETE l[0] FROM ks.lists WHERE k = 8, available, depends on what it holds",
        "DELETE FROM ks.lists WHERE k = 8, fast, exactly-once"
    })
    void aModeThatCannotBeKeptIsRefused(String cql, String mode, String reason) {
        assertThatThrownBy(
                        () -> session.execute(SimpleStatement.newInstance(cql).setCustomPayload(payload("a", mode))))
                .isInstanceOf(InvalidQueryException.class)
                .hasMessageContaining(reason);
    }

    private static Row one(String cql) {
        return session.execute(cql).one();
    }

    private static Map<String, ByteBuffer> payload(String key, String mode) {
        return Map.of(
                "idempotency-key",
                StandardCharsets.UTF_8.encode(key),
                "idempotency-mode",
                StandardCharsets.UTF_8.encode(mode));
    }
}
