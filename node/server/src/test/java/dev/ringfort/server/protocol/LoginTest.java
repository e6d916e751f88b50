package dev.ringfort.server.protocol;

import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.AUTH_ERROR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.PROTOCOL_ERROR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.request.AuthResponse;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Register;
import com.datastax.oss.protocol.internal.response.AuthSuccess;
import com.datastax.oss.protocol.internal.response.Authenticate;
import com.datastax.oss.protocol.internal.response.Error;
import dev.ringfort.cluster.access.Role;
import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cql.api.CqlException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LoginTest {
    private static final Roles ANN = Roles.NONE.with(Role.of(
            "ann", 1, new Role.Entry(true, false, OpenBSDBCrypt.generate("gr\u00fcn".toCharArray(), new byte[16], 4))));

    @ParameterizedTest
    @EnumSource
    void nothingIsServedUntilTheRightPasswordHasCome(Dialect dialect) throws IOException {
        try (var node = new ScriptedNode()) {
            WireClient client = greet(node, dialect);

            for (String token : List.of("\0ann\0wrong", "", "ann\0gr\u00fcn", "\0ann\0gr\u00fcn\0")) {
                assertError(client.call(login(token)), AUTH_ERROR);
            }
            for (Message early :
                    List.of(new Query("SELECT"), new Prepare("SELECT"), new Register(List.of("SCHEMA_CHANGE")))) {
                assertError(client.call(early), PROTOCOL_ERROR);
            }
            assertThat(node.calls).isEmpty();

            assertThat(client.call(login("\0ann\0gr\u00fcn"))).isInstanceOf(AuthSuccess.class);
            assertThat(client.call(new Query("x".repeat(200_000)))).isNotInstanceOf(Error.class);
            assertError(client.call(login("\0ann\0gr\u00fcn")), PROTOCOL_ERROR);
        }
    }

    @Test
    void aRequestSentRightBehindAWrongPasswordIsNotServed() throws IOException {
        try (var node = new ScriptedNode()) {
            WireClient client = greet(node, Dialect.V4);

            client.send(client.envelope(1, login("\0ann\0wrong")), client.envelope(2, new Query("SELECT")));

            client.receiveError(2, PROTOCOL_ERROR);
            client.receiveError(1, AUTH_ERROR);
            assertThat(node.calls).isEmpty();
        }
    }

    @Test
    void aStrangerCanHoldNeitherMuchMemoryNorAConnectionForLong() throws IOException {
        try (var node =
                new ScriptedNode(new NativeServer.Limits(64 << 20, Duration.ofSeconds(3), ScriptedNode.LONG, 100))) {
            WireClient client = greet(node, Dialect.V4);

            assertError(client.call(login("x".repeat(200_000))), PROTOCOL_ERROR);
            assertThat(client.rest()).isEmpty();
        }
    }

    @Test
    void aCrowdOfStrangersMakesRoomForWhoeverComesNextAndDisplacesNoClient() throws IOException {
        try (var node = new ScriptedNode(new NativeServer.Limits(64 << 20, ScriptedNode.LONG, ScriptedNode.LONG, 8))) {
            WireClient early = greet(node, Dialect.V4);
            assertThat(early.call(login("\0ann\0gr\u00fcn"))).isInstanceOf(AuthSuccess.class);
            WireClient stranger = greet(node, Dialect.V4);
            for (int more = 0; more < 20; more++) {
                var _ = greet(node, Dialect.V4);
            }

            assertThat(stranger.rest()).isEmpty();
            assertThat(greet(node, Dialect.V4).call(login("\0ann\0gr\u00fcn"))).isInstanceOf(AuthSuccess.class);
            assertThat(early.call(new Query("SELECT"))).isNotInstanceOf(Error.class);
        }
    }

    @Test
    void aSessionThatCanNeverBeServedAgainIsClosedSoThatItsDriverReconnects() throws IOException {
        try (var node = new ScriptedNode()) {
            WireClient client = node.connect(Dialect.V5);
            node.failWith(CqlException.Unauthorized.untilReconnected("gone"));

            assertError(client.call(new Query("SELECT")), UNAUTHORIZED);
            assertThat(client.rest()).isEmpty();
        }
    }

    private static WireClient greet(ScriptedNode node, Dialect dialect) throws IOException {
        node.roles = ANN;
        WireClient client = node.open(dialect);
        client.start(Authenticate.class);
        return client;
    }

    private static AuthResponse login(String token) {
        return new AuthResponse(ByteBuffer.wrap(token.getBytes(UTF_8)));
    }

    private static void assertError(Message answer, int code) {
        assertThat(answer)
                .isInstanceOfSatisfying(
                        Error.class,
                        error -> assertThat(error.code).as(error.message).isEqualTo(code));
    }
}
