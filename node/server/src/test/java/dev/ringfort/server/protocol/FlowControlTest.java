package dev.ringfort.server.protocol;

import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.IS_BOOTSTRAPPING;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.OVERLOADED;
import static dev.ringfort.server.protocol.ScriptedNode.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.result.Rows;
import dev.ringfort.cql.api.Result;
import dev.ringfort.server.protocol.NativeServer.Limits;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FlowControlTest {
    private static final int MIB = 1 << 20;

    @Test
    void requestsBeyondAConnectionsAllowanceWaitUntilEarlierOnesAreAnswered() throws IOException {
        try (var node = new ScriptedNode()) {
            WireClient client = node.connect(Dialect.V5);
            node.hold();

            sendQueries(client, 2_500);

            await().until(() -> node.calls.size() >= 2_000);
            node.settle();
            assertThat(node.calls).hasSizeLessThanOrEqualTo(2_048);
            node.release(Result.DONE);
            assertThat(receive(client, 2_500))
                    .allMatch(answer -> answer.toString().equals("VOID"));
            await().until(() -> node.server.statistics().heldBytes() == 0);
        }
    }

    @Test
    void aClientThatPipelinesCostlyRequestsLetsOthersIn() throws IOException {
        try (var node = new ScriptedNode()) {
            WireClient greedy = node.connect(Dialect.V4);
            WireClient other = node.connect(Dialect.V4);
            node.answerSlowly();

            sendQueries(greedy, 1_500);
            await().until(() -> !node.calls.isEmpty());

            assertThat(other.call(new Query("Q"))).hasToString("VOID");
            assertThat(node.calls).hasSizeLessThan(1_500);
            node.answer(Result.DONE);
            assertThat(receive(greedy, 1_500)).noneMatch(Error.class::isInstance);
        }
    }

    @Test
    void theNodesBudgetIsSharedYetEveryConnectionGetsOn() throws IOException {
        try (var node = new ScriptedNode(new Limits(MIB, LONG, LONG, 100))) {
            node.hold();
            List<WireClient> clients = new ArrayList<>();
            for (int i = 0; i < 20; i++) {
                clients.add(node.connect(Dialect.V4));
                int before = node.calls.size();
                sendQueries(clients.getLast(), 1_000);
                await().pollInterval(Duration.ofMillis(1)).until(() -> node.calls.size() > before);
            }

            node.settle();
            assertThat(node.calls).hasSizeLessThan(600);
            node.release(Result.DONE);
            for (WireClient client : clients) {
                assertThat(receive(client, 1_000)).noneMatch(Error.class::isInstance);
            }
        }
    }

    @Test
    void aClientThatDoesNotReadIsNotReadFromUntilItDoes() throws IOException {
        try (var node = new ScriptedNode()) {
            WireClient client = node.connect(Dialect.V5);
            node.answer(ScriptedNode.blob(new byte[MIB]));

            sendQueries(client, 100);

            await().until(() -> node.calls.size() >= 8);
            node.settle();
            assertThat(node.server.statistics().heldBytes()).isLessThan(10 * MIB);
            assertThat(node.calls).hasSizeLessThan(50);
            assertThat(node.connect(Dialect.V4).call(new Query("Q"))).isInstanceOf(Rows.class);
            assertThat(receive(client, 100)).allMatch(Rows.class::isInstance);
        }
    }

    @Test
    void aClientWhosePagesAreLargeHasFewInFlightAndSoIsNotRefused() throws IOException {
        try (var node = new ScriptedNode(new Limits(16 * MIB, LONG, LONG, 100))) {
            WireClient client = node.connect(Dialect.V5);
            Result page = ScriptedNode.blob(new byte[MIB]);
            node.answer(page);
            sendQueries(client, 16);
            receive(client, 16);
            node.calls.clear();
            node.hold();

            sendQueries(client, 100);

            await().until(() -> !node.calls.isEmpty());
            node.settle();
            assertThat(node.calls).hasSizeLessThan(16);
            node.release(page);
            assertThat(receive(client, 100)).allMatch(Rows.class::isInstance);
        }
    }

    @Test
    void lateAnswersThatWouldPileUpBeyondTheBudgetBecomeOverloaded() throws IOException {
        try (var node = new ScriptedNode(new Limits(4 * MIB, LONG, LONG, 100))) {
            WireClient client = node.connect(Dialect.V4);
            node.hold();
            sendQueries(client, 500);
            await().until(() -> node.calls.size() == 500);

            node.release(ScriptedNode.blob(new byte[MIB]));

            assertThat(node.server.statistics().heldBytes()).isLessThan(8 * MIB);
            assertThat(receive(client, 500))
                    .anyMatch(Rows.class::isInstance)
                    .allMatch(answer -> answer instanceof Rows || ((Error) answer).code == OVERLOADED);
        }
    }

    @Test
    void announcedBytesCostNothingAndArrivedOnesAreBoundedOverTheNode() throws IOException {
        try (var node = new ScriptedNode(new Limits(MIB, LONG, LONG, 100))) {
            WireClient first = node.connect(Dialect.V4);
            WireClient second = node.connect(Dialect.V4);
            byte[] large = first.envelope(1, new Query("Q", ScriptedNode.binding(new byte[3 * MIB / 2])));
            first.write(Arrays.copyOf(large, 100));
            await().until(() -> node.server.statistics().heldBytes() == 91);
            first.write(Arrays.copyOfRange(large, 100, large.length - 1));
            await().until(() -> node.server.statistics().heldBytes() == large.length - 10);

            second.send(large);

            assertThat(second.receiveError(1, OVERLOADED)).contains("no memory", "Nothing was applied");
            assertThat(second.call(new Query("Q"))).hasToString("VOID");
            first.write(new byte[1]);
            assertThat(first.receive().message).hasToString("VOID");
        }
    }

    @Test
    void aConnectionPastTheLimitIsToldWhyAndClosedUntilAnotherLeaves() throws IOException {
        try (var node = new ScriptedNode(new Limits(MIB, LONG, LONG, 2))) {
            WireClient first = node.connect(Dialect.V5);
            WireClient second = node.connect(Dialect.V4);
            WireClient third = node.open(Dialect.V5);
            third.send(third.envelope(0, new Startup()));

            assertThat(third.receiveError(0, ProtocolConstants.ErrorCode.OVERLOADED))
                    .contains("2 client connections");
            assertThat(third.rest()).isEmpty();
            assertThat(node.open(Dialect.V4).rest())
                    .as("a client that says nothing")
                    .isEmpty();
            assertThat(second.call(new Query("Q"))).hasToString("VOID");

            first.close();
            await().until(() -> node.server.statistics().connections() == 1);
            assertThat(node.connect(Dialect.V5).call(new Query("Q"))).hasToString("VOID");
        }
    }

    @Test
    void clientsThatStallAreClosedButIdleAndWaitingOnesAreNot() throws IOException {
        try (var node = new ScriptedNode(new Limits(64 * MIB, Duration.ofMillis(200), LONG, 100))) {
            WireClient idle = node.connect(Dialect.V4);
            WireClient waiting = node.connect(Dialect.V4);
            node.hold();
            sendQueries(waiting, 1);
            await().until(() -> node.calls.size() == 1);
            node.answer(ScriptedNode.blob(new byte[MIB]));

            sendQueries(node.connect(Dialect.V4), 100);
            node.connect(Dialect.V4).write(new byte[] {4, 0, 0});

            await().until(() -> node.server.statistics().connections() == 2);
            node.release(Result.DONE);
            assertThat(waiting.receive().message).hasToString("VOID");
            assertThat(idle.call(new Query("Q"))).hasToString("VOID");
            await().until(() -> node.server.statistics().heldBytes() == 0);
        }
    }

    @Test
    void whatAVanishedClientHeldIsFreedWhenItsRequestsEnd() throws IOException {
        try (var node = new ScriptedNode()) {
            WireClient client = node.connect(Dialect.V5);
            node.hold();
            sendQueries(client, 10);
            await().until(() -> node.calls.size() == 10);

            client.close();

            await().until(() -> node.server.statistics().connections() == 0);
            assertThat(node.server.statistics().heldBytes()).isPositive();
            node.release(ScriptedNode.blob(new byte[MIB]));
            await().until(() -> node.server.statistics().heldBytes() == 0);
        }
    }

    @Test
    void closingAnswersRequestsInFlightAndSendsNewOnesElsewhere() throws Exception {
        try (var node = new ScriptedNode()) {
            WireClient idle = node.connect(Dialect.V4);
            WireClient busy = node.connect(Dialect.V5);
            node.hold();
            sendQueries(busy, 1);
            await().until(() -> node.calls.size() == 1);

            CompletableFuture<Void> closed = CompletableFuture.runAsync(node.server::close);

            assertThat(idle.rest()).isEmpty();
            node.settle();
            busy.send(busy.envelope(1, new Query("Q")));
            assertThat(busy.receiveError(1, IS_BOOTSTRAPPING)).contains("stopping", "Nothing was applied");
            assertThat(closed).isNotDone();
            node.release(Result.DONE);
            assertThat(busy.receive().message).hasToString("VOID");
            assertThat(busy.rest()).isEmpty();
            closed.get(30, TimeUnit.SECONDS);
        }
    }

    @Test
    void closingDoesNotWaitForEver() throws IOException {
        try (var node = new ScriptedNode(new Limits(MIB, LONG, Duration.ofMillis(50), 100))) {
            WireClient client = node.connect(Dialect.V4);
            node.hold();
            sendQueries(client, 1);
            await().until(() -> node.calls.size() == 1);

            node.server.close();

            assertThat(client.rest()).isEmpty();
        }
    }

    private static void sendQueries(WireClient client, int count) throws IOException {
        client.send(IntStream.range(0, count)
                .mapToObj(stream -> client.envelope(stream, new Query("Q")))
                .toArray(byte[][]::new));
    }

    /** The answers, each stream's once. */
    private static Collection<Message> receive(WireClient client, int count) throws IOException {
        Map<Integer, Message> answers = new HashMap<>();
        for (int i = 0; i < count; i++) {
            Frame frame = client.receive();
            answers.put(frame.streamId, frame.message);
        }
        assertThat(answers.size()).isEqualTo(count);
        return answers.values();
    }
}
