package dev.ringfort.server.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.result.Rows;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Idempotency;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Values;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RequestsTest {
    private static final ByteBuffer ONE = ByteBuffer.wrap(new byte[] {1});
    private static final byte[] ID = {4, 2};

    @AutoClose
    private final ScriptedNode node = new ScriptedNode();

    @ParameterizedTest
    @EnumSource
    void everyParameterOfAQueryReachesTheEngine(Dialect dialect) throws Exception {
        boolean v5 = dialect.version == 5;
        List<ByteBuffer> values = Arrays.asList(ONE, null, ProtocolConstants.UNSET_VALUE, ByteBuffer.allocate(0));
        var sent = new QueryOptions(
                6, values, Map.of(), false, 25, ONE, 9, -12345, v5 ? "ks" : null, v5 ? -2 : Integer.MIN_VALUE);

        node.connect(dialect).call(new Query("SELECT 'ó'", sent));

        ScriptedNode.Call call = node.calls.take();
        Options options = call.options();
        assertThat(call.subject()).isEqualTo("SELECT 'ó'");
        assertThat(describe(options.values())).containsExactly("0x01", "null", "unset", "0x");
        assertThat(options)
                .isEqualTo(new Options(
                        Level.LOCAL_QUORUM,
                        options.values(),
                        25,
                        Bytes.wrap(ONE.array()),
                        Level.LOCAL_SERIAL,
                        -12345,
                        v5 ? "ks" : null,
                        v5 ? 0xffff_fffeL : Options.ABSENT,
                        options.warnings(),
                        Idempotency.NONE,
                        null,
                        options.onlooker()));
    }

    @ParameterizedTest
    @EnumSource
    void aTracedExecuteWithACustomPayloadAndNamedValuesIsServed(Dialect dialect) throws Exception {
        WireClient client = node.connect(dialect);
        var named = new QueryOptions(
                1, List.of(), Map.of("key", ONE), false, -1, null, 8, Long.MIN_VALUE, null, Integer.MIN_VALUE);

        client.send(client.envelope(
                Frame.forRequest(dialect.version, 32767, true, Map.of("note", ONE), new Execute(ID, ID, named))));

        Frame answer = client.receive();
        assertThat(List.of(answer.streamId, answer.message.toString())).containsExactly(32767, "VOID");
        ScriptedNode.Call call = node.calls.take();
        assertThat(call.subject()).isEqualTo(Bytes.wrap(ID));
        assertThat(call.options())
                .usingRecursiveComparison()
                .ignoringFields("warnings", "onlooker")
                .isEqualTo(Options.of(Level.ONE, call.options().values()));
        assertThat(answer.tracingId).isEqualTo(ScriptedNode.TRACE);
        assertThat(call.options().values().names()).containsExactly("key");
        assertThat(describe(call.options().values())).containsExactly("0x01");
    }

    @Test
    void prepareNamesAKeyspaceOnlyInV5() throws Exception {
        node.connect(Dialect.V4).call(new Prepare("SELECT 4"));
        node.connect(Dialect.V5).call(new Prepare("SELECT 5", "ks"));

        assertThat(node.calls)
                .containsExactly(
                        new ScriptedNode.Call("SELECT 4", null, null), new ScriptedNode.Call("SELECT 5", null, "ks"));
    }

    @ParameterizedTest
    @EnumSource
    void warningsGoOnceAndOnlyWithTheirOwnRequestsAnswer(Dialect dialect) throws Exception {
        WireClient client = node.connect(dialect);
        String compressible = "wide ".repeat(500);
        node.warnAndFail("first", compressible, "first");

        client.send(client.envelope(Frame.forRequest(dialect.version, 1, true, Frame.NO_PAYLOAD, new Query("A"))));
        Frame warned = client.receive();
        node.answer(Result.DONE);
        client.send(client.envelope(1, new Query("B")));
        Frame plain = client.receive();

        assertThat(warned.warnings).containsExactly("first", compressible);
        assertThat(warned.tracingId).isEqualTo(ScriptedNode.TRACE);
        assertThat(warned.message).hasToString("ERROR(bad)");
        assertThat(plain.warnings).isEmpty();
        assertThat(plain.tracingId).isNull();
    }

    @ParameterizedTest
    @EnumSource
    void aBatchMixesTextAndPreparedStatements(Dialect dialect) throws Exception {
        List<List<ByteBuffer>> values = List.of(List.of(), List.of(ONE, ProtocolConstants.UNSET_VALUE));

        node.connect(dialect)
                .call(new com.datastax.oss.protocol.internal.request.Batch(
                        (byte) 1, List.of("INSERT", ID), values, 4, 9, 99, null, Integer.MIN_VALUE));

        ScriptedNode.Call call = node.calls.take();
        var batch = (Batch) call.subject();
        assertThat(batch.kind()).isEqualTo(Batch.Kind.UNLOGGED);
        assertThat(((Batch.Text) batch.items().getFirst()).cql()).isEqualTo("INSERT");
        assertThat(((Batch.Prepared) batch.items().getLast()).id()).isEqualTo(Bytes.wrap(ID));
        assertThat(batch.items().stream().map(item -> describe(item.values())))
                .containsExactly(List.of(), List.of("0x01", "unset"));
        assertThat(call.options())
                .isEqualTo(new Options(
                        Level.QUORUM,
                        Values.NONE,
                        0,
                        null,
                        Level.LOCAL_SERIAL,
                        99,
                        null,
                        Options.ABSENT,
                        call.options().warnings(),
                        Idempotency.NONE,
                        null,
                        call.options().onlooker()));
    }

    @ParameterizedTest
    @EnumSource
    void valuesOfEverySizeUpTo16MiBTravelBothWays(Dialect dialect) throws Exception {
        WireClient client = node.connect(dialect);
        IntStream aroundOneSegment = IntStream.rangeClosed(131_071 - 50, 131_071 - 15);
        for (int size : IntStream.concat(aroundOneSegment, IntStream.of(0, 600, 16 << 20))
                .toArray()) {
            byte[] value = ScriptedNode.noise(size);
            Arrays.fill(value, 0, size % 2 == 0 ? size / 2 : 0, (byte) 0); // Every other one compresses.
            node.answer(ScriptedNode.blob(value));

            var rows = (Rows) client.call(new Query("Q", ScriptedNode.binding(value)));

            assertThat(node.calls.take().options().values().get(0).equals(Bytes.wrap(value)))
                    .as("%d in", size)
                    .isTrue();
            assertThat(rows.getData().remove().getFirst().equals(ByteBuffer.wrap(value)))
                    .as("%d out", size)
                    .isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource
    void answersAreCompressedOnlyIfAskedFor(Dialect dialect) throws Exception {
        WireClient client = node.connect(dialect);
        node.answer(ScriptedNode.blob(new byte[100_000]));

        client.call(new Query("Q"));

        assertThat(client.bytesRead() < 10_000).isEqualTo(dialect.compressed);
    }

    @Test
    void answersThatCompleteInOneTurnShareASegment() throws Exception {
        WireClient client = node.connect(Dialect.V5);
        node.hold();
        var requests = new Encoder();
        IntStream.range(0, 100).forEach(stream -> requests.raw(Bytes.wrap(client.envelope(stream, new Query("Q")))));
        client.write(client.segment(requests.toBytes().toArray(), true));
        await().until(() -> node.calls.size() == 100);

        node.release(Result.DONE);

        for (int stream = 0; stream < 100; stream++) {
            assertThat(client.receive().streamId).isEqualTo(stream);
        }
        assertThat(client.segmentsRead()).isEqualTo(1);
    }

    @Test
    void connectionsRequestsAndErrorsAreCounted() throws Exception {
        WireClient client = node.connect(Dialect.V4);
        client.call(new Query("Q"));
        node.failWith(new CqlException.Syntax("no"));
        client.call(new Query("Q"));

        ClientStatistics statistics = node.server.statistics();

        assertThat(statistics.connections()).isEqualTo(1);
        assertThat(statistics.requests()).containsAllEntriesOf(Map.of("startup", 1L, "query", 2L, "batch", 0L));
        assertThat(statistics.errors()).containsAllEntriesOf(Map.of("syntax_error", 1L, "overloaded", 0L));
    }

    private static List<String> describe(Values values) {
        return IntStream.range(0, values.size())
                .mapToObj(values::get)
                .map(value -> Values.isUnset(value) ? "unset" : String.valueOf(value))
                .toList();
    }
}
