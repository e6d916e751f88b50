package dev.ringfort.server.protocol;

import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.PROTOCOL_ERROR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.protocol.internal.request.Options;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.response.Supported;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.cql.api.Session;
import java.io.IOException;
import java.net.ConnectException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class HandshakeTest {
    private static final int OPTIONS = 0x05;

    @AutoClose
    private final ScriptedNode node = new ScriptedNode();

    @ParameterizedTest
    @EnumSource
    void optionsAreListedBeforeAndAfterStartup(Dialect dialect) throws IOException {
        WireClient client = node.open(dialect);
        var expected = Map.of(
                "CQL_VERSION", List.of(Session.CQL_VERSION),
                "COMPRESSION", List.of("lz4"),
                "PROTOCOL_VERSIONS", List.of("4/v4", "5/v5"));

        assertThat(((Supported) client.call(Options.INSTANCE)).options).isEqualTo(expected);
        client.start();
        assertThat(((Supported) client.call(Options.INSTANCE)).options).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"66, 5", "65, 5", "6, 5", "3, 3", "132, 5"})
    void anotherVersionIsRefusedInTheWordsThatMakeDriversStepDown(int version, int answeredIn) throws IOException {
        WireClient client = node.open(Dialect.V5);

        client.write(WireClient.forged(version, 0, 300, OPTIONS, new byte[0]));

        var answer = new Decoder(Bytes.wrap(client.rest()));
        assertThat(answer.raw(5).toArray()).containsExactly(0x80 | answeredIn, 0, 1, 44, 0);
        assertThat(answer.i32()).isEqualTo(answer.remaining());
        assertThat(answer.i32()).isEqualTo(PROTOCOL_ERROR);
        assertThat(answer.rest().asUtf8())
                .endsWith("Invalid or unsupported protocol version (" + version
                        + "); supported versions are (4/v4, 5/v5)");
    }

    @Test
    void aVersionWithTheShortHeaderIsRefusedWithAShortHeader() throws IOException {
        WireClient client = node.open(Dialect.V4);

        client.write(new byte[] {2, 0, 9, OPTIONS, 0, 0, 0, 0});

        var answer = new Decoder(Bytes.wrap(client.rest()));
        assertThat(answer.raw(4).toArray()).containsExactly(0x82, 0, 9, 0);
        assertThat(answer.i32()).isEqualTo(answer.remaining());
        assertThat(answer.rest().asUtf8()).contains("Invalid or unsupported protocol version (2)");
    }

    @Test
    void aRefusedStartupNamesItsFaultAndMayBeRepeated() throws IOException {
        WireClient client = node.open(Dialect.V5);

        client.send(
                client.envelope(1, new Query("SELECT 1")),
                client.envelope(2, new Startup("snappy")),
                client.envelope(3, new Startup(Map.of("CQL_VERSION", "2.0.0"))),
                WireClient.forged(5, 0, 4, 0x01, new byte[2]));

        assertThat(client.receiveError(1, PROTOCOL_ERROR)).contains("QUERY", "begins with STARTUP");
        assertThat(client.receiveError(2, PROTOCOL_ERROR)).contains("snappy", "lz4");
        assertThat(client.receiveError(3, PROTOCOL_ERROR)).contains("CQL 2.0.0");
        assertThat(client.receiveError(4, PROTOCOL_ERROR)).contains("lacks", "CQL_VERSION");
        client.start();
        assertThat(node.calls).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aConnectionStartsOnceAndKeepsItsVersion(Dialect dialect) throws IOException {
        WireClient client = node.connect(dialect);

        client.send(
                client.envelope(1, new Startup()),
                WireClient.forged(dialect.version == 4 ? 5 : 4, 0, 2, OPTIONS, new byte[3]));

        assertThat(client.receiveError(1, PROTOCOL_ERROR)).contains("started already");
        assertThat(client.receiveError(2, PROTOCOL_ERROR)).contains("started with protocol v" + dialect.version);
        assertThat(client.call(Options.INSTANCE)).isInstanceOf(Supported.class);
    }

    @Test
    void aTakenPortIsFoundEarlyAndAFreeOneStaysClosed() throws IOException {
        assertThatThrownBy(() -> NativeServer.requireFreePort(node.runtime))
                .hasMessage("Cannot listen for CQL clients on 127.0.124.10:9042: Address already in use.");

        node.server.close();
        NativeServer.requireFreePort(node.runtime);

        assertThatThrownBy(() -> node.open(Dialect.V4)).isInstanceOf(ConnectException.class);
    }
}
