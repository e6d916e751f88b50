package dev.ringfort.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException.Refused;
import dev.ringfort.admin.AdminJson;
import dev.ringfort.admin.Enrollment;
import dev.ringfort.admin.Failure;
import dev.ringfort.admin.KeyspaceSettings;
import dev.ringfort.admin.ManagedGroup;
import dev.ringfort.admin.NodeInfo;
import dev.ringfort.admin.Ring;
import dev.ringfort.admin.TableSelection;
import dev.ringfort.server.node.Release;
import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.TestServers;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdminApiTest {
    private static final String SERVING = "127.0.125.11";
    private static final String EMPTY = "127.0.125.12";
    private static final InetSocketAddress NODE = new InetSocketAddress(SERVING, 7080);
    private static final Map<String, Integer> ONE_COPY = Map.of("datacenter1", 1);

    private static Server server;

    private final AdminClient admin = new AdminClient();
    private final HttpClient http =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServers.serving(folder, SERVING);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @AfterEach
    void closeClients() {
        admin.close();
        http.shutdownNow();
    }

    @Test
    void anEmptyNodeIsLiveButNotReadyUntilItHasBeenEnrolledAndServes(@TempDir Path folder) throws Exception {
        var address = new InetSocketAddress(EMPTY, 7080);
        UUID cluster = UUID.randomUUID();
        try (Server empty = TestServers.start(folder, EMPTY, true)) {
            NodeInfo before = admin.node(address);
            assertThat(before.state()).isEqualTo(NodeInfo.State.EMPTY);
            assertThat(before.clusterId()).isNull();
            assertThat(probe(EMPTY, "/livez").statusCode()).isEqualTo(200);
            assertThat(probe(EMPTY, "/readyz").statusCode()).isEqualTo(503);
            assertThat(probe(EMPTY, "/metrics").body()).contains("ringfort_node_state{state=\"EMPTY\",} 1.0");
            assertRefused(() -> admin.ring(address), 503, "not a member");

            var forAnother = new Enrollment(UUID.randomUUID(), cluster, "zone-a", Enrollment.Mode.FOUND, null);
            assertRefused(() -> admin.enroll(address, forAnother), 409, "but this is node " + before.hostId());
            var enrollment = new Enrollment(before.hostId(), cluster, "zone-a", Enrollment.Mode.FOUND, null);
            admin.enroll(address, enrollment);
            admin.enroll(address, enrollment);
            var otherwise = new Enrollment(before.hostId(), cluster, "zone-a", Enrollment.Mode.JOIN, null);
            assertRefused(() -> admin.enroll(address, otherwise), 409, "already enrolled");
            empty.serve();

            assertThat(probe(EMPTY, "/readyz").statusCode()).isEqualTo(200);
            assertThat(admin.node(address))
                    .isEqualTo(new NodeInfo(
                            before.hostId(),
                            NodeInfo.State.SERVING,
                            cluster,
                            "datacenter1",
                            "zone-a",
                            Release.VERSION,
                            "at " + EMPTY,
                            null));
        }
    }

    @Test
    void theRingOfOneNodeIsAllItsOwn() throws Exception {
        Ring ring = admin.ring(NODE);

        assertThat(ring.clusterName()).isEqualTo("Test");
        assertThat(ring.members()).singleElement().satisfies(member -> {
            assertThat(member.hostId()).isEqualTo(server.node().id().value());
            assertThat(member.address()).isEqualTo(SERVING);
            assertThat(member.state()).isEqualTo(Ring.Member.State.NORMAL);
            assertThat(member.up()).isTrue();
            assertThat(member.tokens()).isEqualTo(16);
            assertThat(member.share()).isCloseTo(1, within(1e-9));
        });
    }

    @Test
    void aKeyspaceIsCreatedReleasedAdoptedAndDropped() throws Exception {
        admin.manageKeyspace(NODE, "Shop", new KeyspaceSettings(ONE_COPY, "first"));
        admin.manageKeyspace(NODE, "Shop", new KeyspaceSettings(ONE_COPY, "first"));
        assertThat(admin.keyspace(NODE, "Shop")).contains(new KeyspaceSettings(ONE_COPY, "first"));

        admin.releaseKeyspace(NODE, "Shop", "first");
        assertThat(admin.keyspace(NODE, "Shop")).contains(new KeyspaceSettings(ONE_COPY, null));
        assertRefused(() -> admin.dropKeyspace(NODE, "Shop", "first"), 409, "not managed by 'first'");

        admin.manageKeyspace(NODE, "Shop", new KeyspaceSettings(ONE_COPY, "a&drop=false b"));
        admin.dropKeyspace(NODE, "Shop", "a&drop=false b");
        assertThat(admin.keyspace(NODE, "Shop")).isEmpty();
    }

    @Test
    void aManagedKeyspaceChangesItsReplicationOnlyForItsManager() throws Exception {
        var settings = new KeyspaceSettings(ONE_COPY, "owner");
        admin.manageKeyspace(NODE, "kept", settings);

        assertRefused(() -> admin.manageKeyspace(NODE, "kept", new KeyspaceSettings(ONE_COPY, "other")), 409, "owner");
        assertRefused(() -> admin.releaseKeyspace(NODE, "kept", "other"), 409, "managed by 'owner'");
        assertRefused(() -> admin.dropKeyspace(NODE, "kept", "other"), 409, "managed by 'owner'");
        var more = new KeyspaceSettings(Map.of("datacenter1", 2), "owner");
        admin.manageKeyspace(NODE, "kept", more);
        assertThat(admin.keyspace(NODE, "kept")).contains(more);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a-b", "a/b", "../node", "x'; DROP KEYSPACE kept; --", "é", "system", "system_schema"})
    void aNameThatCqlWouldRefuseIsRefused(String name) {
        assertRefused(() -> admin.manageKeyspace(NODE, name, new KeyspaceSettings(ONE_COPY, "owner")), 400, name);
    }

    @Test
    void replicationThatCqlWouldRefuseIsRefused() throws Exception {
        var elsewhere = new KeyspaceSettings(Map.of("mars", 1), "owner");
        var negative = new KeyspaceSettings(Map.of("datacenter1", -1), "owner");

        assertRefused(() -> admin.manageKeyspace(NODE, "odd", elsewhere), 409, "mars");
        assertRefused(() -> admin.manageKeyspace(NODE, "odd", negative), 400, "-1");
        assertRefused(() -> admin.manageKeyspace(NODE, "odd", new KeyspaceSettings(ONE_COPY, null)), 400, "managedBy");
        assertThat(admin.keyspace(NODE, "odd")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POST   | /v1/flush                     | {"keyspace": | 400 | not a valid TableSelection
            POST   | /v1/node/enrollment           | {}           | 400 | hostId is missing
            DELETE | /v1/keyspaces/x?managedBy=y   | ''           | 400 | drop must be true or false
            GET    | /v1/flush                     | ''           | 405 | takes POST
            GET    | /v2/node                      | ''           | 404 | nothing at /v2/node
            """)
    void aWrongRequestIsToldWhatIsWrong(String method, String path, String body, int status, String cause)
            throws Exception {
        HttpResponse<String> response = send(
                request(path).header("Content-Type", "application/json").method(method, BodyPublishers.ofString(body)));

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(AdminJson.decode(response.body().getBytes(UTF_8), Failure.class)
                        .message())
                .contains(cause);
    }

    @Test
    void aBodyPastTheLimitIsRefused() {
        assertRefused(() -> admin.flush(NODE, new TableSelection("k".repeat(70_000), List.of())), 413, "65536 bytes");
    }

    @Test
    void requestsThatAWebPageCouldSendAreRefused() throws Exception {
        HttpRequest.Builder flush = request("/v1/flush").POST(BodyPublishers.ofString("{}"));

        assertThat(send(flush.copy()).statusCode()).isEqualTo(415);
        assertThat(send(flush.copy().header("Content-Type", "text/plain")).statusCode())
                .isEqualTo(415);
        flush.header("Content-Type", "application/json; charset=utf-8");
        assertThat(send(flush.copy().header("Origin", "null")).statusCode()).isEqualTo(403);
        assertThat(send(flush).statusCode()).isEqualTo(204);
    }

    @Test
    void aDnsNameThatPointsAtLoopbackIsRefused() throws Exception {
        try (var socket = new Socket(InetAddress.ofLiteral(SERVING), 7080)) {
            socket.getOutputStream()
                    .write("GET /v1/ring HTTP/1.1\r\nHost: page.example:7080\r\nConnection: close\r\n\r\n"
                            .getBytes(UTF_8));

            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 403");
        }
    }

    @Test
    void metricsCoverTheClusterTheStoreTheClientsAndTheJvm() throws Exception {
        assertThat(probe(SERVING, "/metrics").body())
                .contains("ringfort_members_up 1.0", "ringfort_flushes_total", "ringfort_client_connections 0.0")
                .contains("jvm_memory_bytes_used", "host_id=\"" + server.node().id());
    }

    private static HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://" + SERVING + ":7080" + path));
    }

    @Test
    void theManagedWorkloadGroupsAreExactlyThoseLastPut() throws Exception {
        var groups = new ManagedGroup.All(List.of(
                new ManagedGroup(
                        "web", "WeakAffinitizedByQuery", 86_400_000L, List.of("ANY", "ALL"), List.of("not yet")),
                new ManagedGroup("default", "Strong", 0L, List.of(), List.of())));

        admin.manageGroups(NODE, groups);
        Ring.Epoch epoch = admin.ring(NODE).epoch();
        admin.manageGroups(NODE, groups);
        assertThat(admin.managedGroups(NODE)).contains(groups);
        assertThat(admin.ring(NODE).epoch()).isEqualTo(epoch);

        admin.manageGroups(NODE, ManagedGroup.All.NONE);
        assertThat(admin.managedGroups(NODE)).contains(ManagedGroup.All.NONE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a b | Weak | 1        | ALL  | shop | 1 to 48 letters
            web | Soft | 1        | ALL  | shop | Strong, Weak, WeakAffinitizedByQuery, WeakAffinitizedByDatabase
            web | Weak | -1       | ALL  | shop | from 0 to 86400000
            web | Weak | 86400001 | ALL  | shop | from 0 to 86400000
            web | Weak | 1        | MOST | shop | ANY, ONE, TWO
            web | Weak | 1        | ALL  | ''   | 1 to 256 characters
            """)
    void aBadWorkloadGroupIsRefusedWithTheRightValues(
            String name, String consistency, long millis, String level, String role, String advice) throws Exception {
        var good = new ManagedGroup("a", "Weak", 1L, List.of(), List.of());
        var bad = new ManagedGroup(name, consistency, millis, List.of(level), List.of(role));

        assertRefused(() -> admin.manageGroups(NODE, new ManagedGroup.All(List.of(good, bad))), 400, advice);
        assertThat(admin.managedGroups(NODE)).contains(ManagedGroup.All.NONE);
    }

    private HttpResponse<String> probe(String host, String path) throws Exception {
        return send(HttpRequest.newBuilder(URI.create("http://" + host + ":9180" + path)));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return http.send(request.build(), BodyHandlers.ofString());
    }

    private static void assertRefused(ThrowingCallable call, int status, String cause) {
        assertThatThrownBy(call)
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        Refused.class, refused -> assertThat(refused.status()).isEqualTo(status));
    }
}
