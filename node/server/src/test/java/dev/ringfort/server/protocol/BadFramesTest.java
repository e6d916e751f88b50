package dev.ringfort.server.protocol;

import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.INVALID;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.PROTOCOL_ERROR;
import static dev.ringfort.server.protocol.WireClient.forged;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Register;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.Error;
import dev.ringfort.cql.api.Result;
import dev.ringfort.server.protocol.frame.Inbound;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class BadFramesTest {
    private static final int QUERY = 0x07;

    @AutoClose
    private final ScriptedNode node = new ScriptedNode();

    @ParameterizedTest(name = "{3}")
    @CsvSource(delimiter = '|', textBlock = """
            0 |  4 | ''                                          | The opcode 0x04 is unknown
            0 |  8 | ''                                          | RESULT is a response
            0 | 15 | ffffffff                                    | asked for no login
            0 |  7 | ''                                          | Malformed QUERY message: it ends within the statement
            0 |  7 | 7fffffff 51                                 | needs 2147483647 bytes where 1 are left
            0 |  7 | fffffffe                                    | the length of the statement is -2
            0 |  7 | 00000001 ff 0001 00                         | the statement is not UTF-8
            0 |  7 | 00000001 51 000b 00                         | the consistency level 11 is unknown
            0 |  7 | 00000001 51 0001 01 ffff                    | announces 65535 values
            0 |  7 | 00000001 51 0001 01 0001 fffffffd           | the length of a value is -3
            0 |  7 | 00000001 51 0001 20 8000000000000000        | timestamp -9223372036854775808 is out of range
            0 | 10 | 0010 01                                     | Malformed EXECUTE message: it ends within the statement's id
            0 | 11 | 0001 0001 58                                | X is none of
            0 | 13 | 03 0000 0001 00                             | the type of batch is 3
            0 | 13 | 00 0001 02                                  | the kind of a statement is 2
            0 | 13 | 00 0000 0001 40                             | which a batch cannot have
            4 |  7 | 0001 0001 6b 000000ff                       | a value of the custom payload
            1 |  7 | 0000                                        | must start with its length
            1 |  7 | 01000000 1051                               | does not decompress to the 16777216 bytes
            1 |  7 | ffffffff 1051                               | does not decompress to the -1 bytes
            1 |  7 | 00000010 ffffff                             | does not decompress to the 16 bytes
            1 |  7 | 00000010 1051                               | LZ4 block of 2 bytes
            """)
    void aMalformedMessageIsExplainedAndTheConnectionGoesOn(int flags, int opcode, String body, String cause)
            throws IOException {
        WireClient client = node.connect(Dialect.V4_LZ4);

        client.send(forged(4, flags, 3, opcode, HexFormat.of().parseHex(body.replace(" ", ""))));

        assertThat(client.receiveError(3, PROTOCOL_ERROR)).contains(cause);
        assertThat(node.calls).isEmpty();
        assertThat(client.call(new Query("Q"))).hasToString("VOID");
    }

    @Test
    void compressionThatWasNotChosenAndANegativeStreamAreRefused() throws IOException {
        WireClient client = node.connect(Dialect.V4);

        client.send(forged(4, 1, 3, QUERY, new byte[8]), forged(4, 0, -2, QUERY, new byte[8]));

        assertThat(client.receiveError(3, PROTOCOL_ERROR)).contains("STARTUP chose no compression");
        assertThat(client.receiveError(-2, PROTOCOL_ERROR)).contains("stream id -2 is negative");
    }

    @ParameterizedTest
    @EnumSource
    void aRequestBeyondTheLimitIsRefusedAndPassedOver(Dialect dialect) throws IOException {
        WireClient client = node.connect(dialect);

        client.send(client.envelope(1, new Query("Q", ScriptedNode.binding(new byte[Inbound.LARGEST_REQUEST]))));

        assertThat(client.receiveError(1, INVALID)).contains("the limit is 17825792 (17 MiB)");
        assertThat(client.call(new Query("Q"))).hasToString("VOID");
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, Integer.MAX_VALUE})
    void aLengthThatCannotBeRightEndsTheConnectionOnceEarlierRequestsAreAnswered(int length) throws IOException {
        WireClient client = node.connect(Dialect.V4);
        node.hold();
        byte[] header = forged(4, 0, 2, QUERY, new byte[0]);
        ByteBuffer.wrap(header).putInt(5, length);

        client.send(client.envelope(1, new Query("Q")), header);

        assertThat(client.receiveError(2, PROTOCOL_ERROR)).contains(Integer.toUnsignedString(length) + " bytes long");
        node.release(Result.DONE);
        assertThat(client.receive().streamId).isEqualTo(1);
        assertThat(client.rest()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"V5, 0, header", "V5, 5, header", "V5, 12, payload", "V5_LZ4, 4, header", "V5_LZ4, 12, payload"})
    void aDamagedSegmentEndsTheConnection(Dialect dialect, int position, String part) throws IOException {
        WireClient client = node.connect(dialect);
        byte[] segment = client.segment(client.envelope(1, new Query("Q")), true);
        segment[position] ^= 1;

        client.write(segment);

        assertEnds(client, "segment's " + part + " fails its checksum");
    }

    @Test
    void aSelfContainedSegmentMustHoldWholeMessages() throws IOException {
        WireClient client = node.connect(Dialect.V5);

        client.write(client.segment(Arrays.copyOf(client.envelope(1, new Query("Q")), 12), true));

        assertEnds(client, "ends in the middle of a message");
    }

    @Test
    void aMessageThatSpansSegmentsCannotBeInterrupted() throws IOException {
        WireClient client = node.connect(Dialect.V5);
        byte[] envelope = client.envelope(1, new Query("Q"));

        client.write(client.segment(Arrays.copyOf(envelope, 12), false));
        client.write(client.segment(envelope, true));

        assertEnds(client, "interrupts a message");
    }

    @ParameterizedTest
    @EnumSource
    void anyDamageToAMessageGetsItsAnswerOrAnErrorThatBlamesTheClient(Dialect dialect) throws IOException {
        WireClient client = node.connect(dialect);
        QueryOptions options = ScriptedNode.binding(new byte[30]);
        List<Message> messages = List.of(
                new Query("SELECT", options),
                new Prepare("SELECT"),
                new Execute(new byte[4], new byte[4], options),
                new Register(List.of("STATUS_CHANGE")),
                new Batch(
                        (byte) 0,
                        List.of("Q", new byte[2]),
                        List.of(options.positionalValues, List.of()),
                        1,
                        8,
                        1,
                        null,
                        Integer.MIN_VALUE));
        var random = new SplittableRandom(1);
        for (int round = 0; round < 1_500; round++) {
            byte[] envelope = client.envelope(1, messages.get(round % messages.size()));
            byte[] body = Arrays.copyOfRange(envelope, 9, envelope.length - random.nextInt(2) * random.nextInt(8));
            body[random.nextInt(body.length)] = (byte) random.nextInt();
            int flags = random.nextInt(8) == 0 ? random.nextInt() : envelope[1];
            int opcode = random.nextInt(8) == 0 ? random.nextInt(20) : envelope[4];

            client.send(forged(dialect.version, flags, round, opcode, body));

            Frame answer = client.receive();
            assertThat(answer.streamId).isEqualTo(round);
            if (answer.message instanceof Error error) {
                assertThat(error.code).as(error.message).isIn(PROTOCOL_ERROR, INVALID);
            }
        }
    }

    private void assertEnds(WireClient client, String cause) throws IOException {
        assertThat(client.receiveError(0, PROTOCOL_ERROR)).contains(cause);
        assertThat(client.rest()).isEmpty();
        assertThat(node.calls).isEmpty();
    }
}
