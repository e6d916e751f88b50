package dev.ringfort.cql.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Session;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reads that are under way at once, on a node whose budget for them is three of their rows. */
final class ReadMemoryTest {
    private static final int ROW = 1 << 20;
    private static final String TWO_ROWS = "SELECT c, v FROM ks.t WHERE k = 1";

    private final Client client = new Client("CREATE TABLE t (k int, c int, v blob, PRIMARY KEY (k, c))");
    private final Session session = client.newSession(3L * ROW);

    ReadMemoryTest() {
        client.run("UPDATE t SET v = ? WHERE k IN (1, 2, 3, 4) AND c IN (1, 2)", Bytes.wrap(new byte[ROW]));
    }

    private List<CompletableFuture<Result>> pipeline(String cql, Options options) {
        return Stream.generate(() -> session.query(cql, options)).limit(20).toList();
    }

    private Result.Rows await(CompletableFuture<Result> answer) {
        return (Result.Rows) client.simulation.await(answer);
    }

    @Test
    void pastTheBudgetAPagedReadEndsItsPageEarlyAndLosesNothing() {
        List<CompletableFuture<Result>> answers = pipeline(TWO_ROWS, Client.PLAIN.paged(100, null));
        assertThat(answers).filteredOn(answer -> !answer.isDone()).hasSizeBetween(1, 4);
        for (CompletableFuture<Result> answer : answers) {
            Result.Rows page = await(answer);
            int rows = page.count();
            while (page.pagingState() != null) {
                page = await(session.query(TWO_ROWS, Client.PLAIN.paged(100, page.pagingState())));
                rows += page.count();
            }
            assertThat(rows).isEqualTo(2);
        }
    }

    @Test
    void pastTheBudgetAnUnpagedReadIsOverloadedUntilTheOthersEnd() {
        for (int round = 0; round < 3; round++) {
            List<CompletableFuture<Result>> answers = pipeline(TWO_ROWS, Client.PLAIN);
            assertThat(answers).filteredOn(answer -> !answer.isDone()).hasSize(3);
            assertThatThrownBy(() -> await(answers.getLast())).isInstanceOf(CqlException.Overloaded.class);
            client.simulation.runFor(Duration.ofSeconds(1));
            assertThat(answers).anyMatch(answer -> answer.isDone() && !answer.isCompletedExceptionally());
        }
    }

    @Test
    void readsThatHoldLittleGoOnWhileTheBudgetIsSpent() {
        assertThat(pipeline(TWO_ROWS, Client.PLAIN).getLast()).isCompletedExceptionally();
        assertThat(pipeline("SELECT count(*) FROM ks.t", Client.PLAIN))
                .allSatisfy(answer -> assertThat(Shown.rows(await(answer))).containsExactly("8"));
    }

    @Test
    void oneAnswerMayPassTheBudgetButNotTheNodesLimit() {
        assertThat(await(session.query("SELECT v FROM ks.t LIMIT 5", Client.PLAIN))
                        .count())
                .isEqualTo(5);
        assertThatThrownBy(() -> await(session.query("SELECT v FROM ks.t", Client.PLAIN)))
                .isInstanceOf(CqlException.Invalid.class)
                .hasMessageContaining("Turn paging on");
    }

    @Test
    void aPageThatWasReadAheadAndFindsNoRoomIsReadAgainInItsTurn() {
        Deque<Runnable> pending = new ArrayDeque<>();
        client.cluster.delivery = pending::push;
        CompletableFuture<Result> answer =
                session.query("SELECT k FROM ks.t WHERE k IN (1, 2, 3, 4) AND c = 1", Client.PLAIN);
        assertThat(pending).hasSize(4);
        client.cluster.delivery = Runnable::run;
        pending.forEach(Runnable::run);
        assertThat(Shown.rows(await(answer))).containsExactly("1", "2", "3", "4");
        assertThat(client.cluster.read).hasSize(6);
    }

    @Test
    void aNamedRowThatFillsItsPageTakesOneRead() {
        assertThat(session.query("SELECT v FROM ks.t WHERE k = 1 AND c = 1", Client.PLAIN))
                .isCompleted();
        assertThat(client.cluster.read).hasSize(1);
    }
}
