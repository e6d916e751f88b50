package dev.ringfort.server.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.request.AuthResponse;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Options;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Register;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.Error;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.server.protocol.frame.Arrival;
import dev.ringfort.server.protocol.frame.Envelope;
import dev.ringfort.server.protocol.frame.Framing;
import dev.ringfort.server.protocol.frame.Inbound;
import dev.ringfort.server.protocol.frame.ProtocolException;
import dev.ringfort.server.protocol.frame.Version;
import dev.ringfort.server.protocol.message.Requests;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Damages valid requests. {@code -Dfuzz.seeds=N} runs more seeds, and {@code -Dfuzz.first=N} starts at another. */
class FrameFuzzTest {
    private static final int FIRST_SEED = Integer.getInteger("fuzz.first", 0);
    private static final int SEEDS = Integer.getInteger("fuzz.seeds", 2);
    private static final int ROUNDS = 500;
    private static final int HEADER = 9;
    private static final int[] EDGES = {
        0, 1, -1, -2, -3, 0xffff, 0x10000, 17 << 20, Integer.MAX_VALUE, Integer.MIN_VALUE
    };

    @AutoClose
    private final ScriptedNode node = new ScriptedNode();

    @ParameterizedTest
    @EnumSource
    void aMessageOfTheLengthThatItStatesGetsOneAnswerWhateverItHolds(Dialect dialect) throws IOException {
        WireClient client = node.connect(dialect);
        List<byte[]> valid = validMessages(client, dialect);
        Set<String> kindsOfAnswer = new TreeSet<>();
        for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            var random = new SplittableRandom(seed);
            for (int stream = 0; stream < ROUNDS; stream++) {
                byte[] message = valid.get(random.nextInt(valid.size()));
                int flags = random.nextInt(8) == 0 ? random.nextInt(256) : message[1];
                int opcode = random.nextInt(8) == 0 ? random.nextInt(20) : message[4];
                byte[] body = damage(Arrays.copyOfRange(message, HEADER, message.length), random);
                client.send(WireClient.forged(dialect.version, flags, stream, opcode, body));

                Frame answer = client.receive();
                assertThat(answer.streamId).as("seed %d", seed).isEqualTo(stream);
                if (answer.message instanceof Error error) {
                    assertThat(error.code)
                            .as("seed %d: %s", seed, error.message)
                            .isNotEqualTo(ProtocolConstants.ErrorCode.SERVER_ERROR);
                }
                kindsOfAnswer.add(answer.message.getClass().getSimpleName());
            }
            node.calls.clear();
        }
        assertThat(kindsOfAnswer).contains("Error", "Void");
    }

    @ParameterizedTest
    @EnumSource
    void anyStreamOfBytesAmountsToRequestsAndProtocolErrors(Dialect dialect) throws IOException {
        WireClient client = node.connect(dialect);
        List<byte[]> valid = validMessages(client, dialect);
        int decoded = 0;
        for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            var random = new SplittableRandom(seed);
            for (int round = 0; round < ROUNDS; round++) {
                var wire = new ByteArrayOutputStream();
                for (int i = 0; i < 4; i++) {
                    // Damage under a segment's checksum is what reaches the decoders behind it.
                    byte[] message = damageSometimes(valid.get(random.nextInt(valid.size())), random);
                    wire.writeBytes(
                            dialect.version == 4
                                    ? message
                                    : damageSometimes(client.segment(message, random.nextInt(8) > 0), random));
                }
                try {
                    decoded += requestsIn(Bytes.wrap(wire.toByteArray()), dialect, random);
                } catch (RuntimeException fault) {
                    throw new AssertionError("seed " + seed, fault);
                }
            }
        }
        assertThat(decoded).isPositive();
    }

    private static int requestsIn(Bytes wire, Dialect dialect, SplittableRandom random) {
        var inbound = new Inbound(_ -> true);
        inbound.start(new Framing(dialect.version == 4 ? Version.V4 : Version.V5, dialect.compressed));
        int requests = 0;
        for (int from = 0; from < wire.length(); ) {
            int to = Math.min(wire.length(), from + random.nextInt(1, 200));
            inbound.add(wire.slice(from, to));
            from = to;
            for (Arrival arrival = inbound.next(); arrival != null; arrival = inbound.next()) {
                requests += arrival instanceof Envelope envelope && isRequest(envelope) ? 1 : 0;
            }
        }
        return requests;
    }

    private static boolean isRequest(Envelope envelope) {
        try {
            return Requests.decode(envelope) != null;
        } catch (ProtocolException malformed) {
            return false;
        }
    }

    private static List<byte[]> validMessages(WireClient client, Dialect dialect) {
        ByteBuffer value = ByteBuffer.wrap(new byte[] {1, 2, 3});
        byte[] id = {4, 2};
        String keyspace = dialect.version == 5 ? "ks" : null;
        int now = dialect.version == 5 ? 7 : Integer.MIN_VALUE;
        List<ByteBuffer> values = Arrays.asList(value, null, ProtocolConstants.UNSET_VALUE);
        var positional = new QueryOptions(6, values, Map.of(), true, 25, value, 9, 12345, keyspace, now);
        var named = new QueryOptions(1, List.of(), Map.of("k", value), false, -1, null, 8, 1, null, now);
        return Stream.<Message>of(
                        Options.INSTANCE,
                        new Startup("lz4"),
                        new AuthResponse(ByteBuffer.allocate(2)),
                        new Register(List.of("SCHEMA_CHANGE", "STATUS_CHANGE")),
                        new Query("SELECT 'é' " + "and so on ".repeat(20), positional),
                        new Query("SELECT", named),
                        new Prepare("SELECT", keyspace),
                        new Execute(id, id, positional),
                        new Execute(id, id, named),
                        new Batch((byte) 1, List.of("INSERT", id), List.of(values, values), 4, 9, 99, keyspace, now))
                .flatMap(message -> Stream.of(
                        client.envelope(1, message),
                        client.envelope(Frame.forRequest(dialect.version, 1, true, Map.of("note", value), message))))
                .toList();
    }

    private static byte[] damageSometimes(byte[] bytes, SplittableRandom random) {
        return random.nextInt(3) == 0 ? damage(bytes, random) : bytes;
    }

    private static byte[] damage(byte[] sound, SplittableRandom random) {
        byte[] bytes = sound.clone();
        for (int blows = random.nextInt(1, 4); blows > 0 && bytes.length >= Integer.BYTES; blows--) {
            int at = random.nextInt(bytes.length - Integer.BYTES + 1);
            int edge = EDGES[random.nextInt(EDGES.length)];
            switch (random.nextInt(6)) {
                case 0 -> bytes = Arrays.copyOf(bytes, random.nextInt(1, bytes.length + 8));
                case 1 -> ByteBuffer.wrap(bytes).putInt(at, edge);
                case 2 -> ByteBuffer.wrap(bytes).putShort(at, (short) edge);
                case 3 -> System.arraycopy(bytes, at + 1, bytes, at, bytes.length - at - 1);
                default -> bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            }
        }
        return bytes;
    }
}
