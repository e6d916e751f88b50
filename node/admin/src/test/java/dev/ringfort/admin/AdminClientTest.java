package dev.ringfort.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AdminClientTest {
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final AdminClient client = new AdminClient();
    private HttpServer server;
    private InetSocketAddress node;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.start();
        node = server.getAddress();
    }

    @AfterEach
    void stop() {
        client.close();
        server.stop(0);
    }

    @Test
    void aRingArrivesAsItWasSent() throws Exception {
        var member = new Ring.Member(
                new UUID(0, 2), null, "dc_east", "a", Ring.Member.State.NORMAL, true, false, 16, 0.5, 1L << 40, 0);
        var ring = new Ring(
                new UUID(0, 1),
                "shop",
                new Ring.Epoch(1, 7),
                List.of(member),
                List.of(new UUID(0, 3)),
                new Move(Move.Step.COPYING, List.of("app"), List.of(new Move.Transfer(new UUID(0, 2), 1, 4)), null));
        answer(200, new String(AdminJson.encode(ring), UTF_8));

        assertThat(client.ring(node)).isEqualTo(ring);
    }

    @Test
    void fieldsOfALaterReleaseAreIgnored() throws Exception {
        answer(200, "{\"replication\": {\"dc\": 3}, \"later\": true}");

        assertThat(client.keyspace(node, "app")).contains(new KeyspaceSettings(Map.of("dc", 3), null));
    }

    @Test
    void namesStayTextInPathsAndQueries() throws Exception {
        answer(200, "{}");

        client.releaseKeyspace(node, "a/b c+?#", "x&drop=true");

        assertThat(requests)
                .containsExactly("DELETE /v1/keyspaces/a%2Fb%20c%2B%3F%23?managedBy=x%26drop%3Dtrue&drop=false");
    }

    @Test
    void aMissingKeyspaceIsNoError() throws Exception {
        answer(404, "{\"message\": \"no such keyspace\"}");

        assertThat(client.keyspace(node, "app")).isEmpty();
        client.dropKeyspace(node, "app", "app");
    }

    @Test
    void aRefusalCarriesTheServersMessage() {
        answer(409, "{\"message\": \"managed by other\"}");

        assertThatThrownBy(() -> client.dropKeyspace(node, "app", "app"))
                .hasMessage("managed by other")
                .isInstanceOfSatisfying(
                        AdminException.Refused.class,
                        e -> assertThat(e.status()).isEqualTo(409));
    }

    @Test
    void anotherServersNotFoundIsNotTakenForAMissingKeyspace() {
        answer(404, "<html>Not found</html>");

        assertThatThrownBy(() -> client.keyspace(node, "app"))
                .isInstanceOf(AdminException.Unanswered.class)
                .hasMessageContaining("HTTP 404");
    }

    @Test
    void anAnswerThatStallsAfterItsHeadersTimesOut() {
        server.createContext("/", exchange -> exchange.sendResponseHeaders(200, 0));
        Duration brief = Duration.ofMillis(200);

        try (var impatient = new AdminClient(new AdminClient.Timeouts(brief, brief, brief), ClientSecurity.NONE)) {
            assertThatThrownBy(() -> impatient.node(node))
                    .isInstanceOf(AdminException.Unanswered.class)
                    .hasMessageContaining("no answer from");
        }
    }

    @Test
    void anIncompleteRecordIsRefusedByTheMissingFieldsName() {
        assertThatThrownBy(() -> AdminJson.decode("{\"rack\": \"a\"}".getBytes(UTF_8), Enrollment.class))
                .hasMessage("not a valid Enrollment: hostId is missing");
    }

    @Test
    void anEmptySelectionCoversEveryTable() {
        assertThat(AdminJson.decode("{}".getBytes(UTF_8), TableSelection.class)).isEqualTo(TableSelection.ALL);
    }

    private void answer(int status, String body) {
        server.createContext("/", exchange -> {
            try (exchange) {
                requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI());
                byte[] bytes = body.getBytes(UTF_8);
                exchange.sendResponseHeaders(status, bytes.length);
                exchange.getResponseBody().write(bytes);
            }
        });
    }
}
