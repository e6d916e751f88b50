package dev.ringfort.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.admin.Account;
import dev.ringfort.admin.AdminApi;
import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.ClientSecurity;
import dev.ringfort.admin.ManagedRole;
import dev.ringfort.admin.NodeInfo;
import dev.ringfort.admin.tls.Authority;
import dev.ringfort.admin.tls.Credentials;
import dev.ringfort.admin.tls.Trust;
import dev.ringfort.cluster.access.Resource;
import dev.ringfort.server.login.Bcrypt;
import dev.ringfort.server.node.Security;
import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.TestServers;
import dev.ringfort.server.tls.CredentialsFolder;
import java.lang.reflect.Field;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The admin API of a node with certificates and logins. */
class AdminLoginTest {
    private static final String HOST = "127.0.125.81";
    private static final InetSocketAddress NODE = new InetSocketAddress(HOST, 7080);
    private static final Account ROOT = new Account("root", "r:oot");
    private static final Account CLERK = new Account("clerk", "clerk's");

    private static Credentials nodes;

    private static Server server;

    @AutoClose
    private final AdminClient asNode = client(nodes.context(List.of()), null);

    @BeforeAll
    static void start(@TempDir Path folder) {
        nodes = newCluster();
        nodes.files().forEach(new CredentialsFolder(folder.resolve("credentials"))::write);
        server = TestServers.serving(folder.resolve("data"), HOST, new Security(folder.resolve("credentials"), ROOT));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void everyPathRefusesAStrangerAndARoleThatHasEveryGrantButIsNoSuperuser() throws Exception {
        List<ManagedRole.Grant> everything = Resource.ALL_KEYSPACES.permissions().stream()
                .map(permission -> new ManagedRole.Grant(permission.name(), null, null))
                .toList();
        asNode.manageRole(NODE, wanted(CLERK, "Role clerk", everything));
        List<String> paths = new ArrayList<>(List.of("/", "/status/main.js", AdminApi.KEYSPACES + "app"));
        for (Field constant : AdminApi.class.getFields()) {
            if (constant.get(null) instanceof String path && path.startsWith("/")) {
                paths.add(path);
            }
        }
        assertThat(paths).contains(AdminApi.DRAIN, AdminApi.SUPERUSER);

        try (HttpClient http = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(nodes.trust().context())
                .build()) {
            for (String path : paths) {
                for (String method : List.of("GET", "POST", "PUT", "DELETE")) {
                    assertThat(Stream.of("", "Basic !", basic("root:wrong"), basic("clerk:clerk's"))
                                    .map(login -> status(http, method, path, login)))
                            .as("%s %s", method, path)
                            .containsExactly(401, 401, 401, 403);
                }
            }
        }
        assertThat(asNode.node(NODE).state()).isEqualTo(NodeInfo.State.SERVING);
    }

    @Test
    void aSuperuserOrANodeIsServedButNoOtherClustersNodeAndNobodyWithoutTls() throws Exception {
        Credentials foreign = newCluster();
        Map<String, String> trusting = new HashMap<>(foreign.files());
        trusting.merge(Trust.FILE, nodes.trust().text(), String::concat);

        try (AdminClient superuser = client(nodes.trust().context(), ROOT);
                AdminClient stranger = client(Credentials.parse(trusting).context(List.of()), null);
                AdminClient plain = client(null, ROOT)) {
            assertThat(superuser.node(NODE).credentials()).isEqualTo(nodes.fingerprint());
            assertThatThrownBy(() -> stranger.node(NODE)).isInstanceOf(AdminException.Unanswered.class);
            assertThatThrownBy(() -> plain.node(NODE)).hasMessageContaining("this node needs TLS; give --credentials");
        }
    }

    @Test
    void aResourceManagesOneRoleWhoseNamesAreOnlyData() throws Exception {
        var odd = new Account("x'; DROP ROLE root; --/../", "first");
        ManagedRole.Wanted first = wanted(odd, "Role odd", List.of(new ManagedRole.Grant("SELECT", "not\"yet", "t")));
        asNode.manageRole(NODE, first);
        assertThat(asNode.managedRoles(NODE)).contains(first.role());

        assertThatThrownBy(() -> asNode.manageRole(NODE, wanted(odd, "Role other", List.of())))
                .hasMessageContaining("managed by the resource Role odd");
        assertThatThrownBy(() -> asNode.resetSuperuser(NODE, odd))
                .hasMessageContaining("managed by the resource Role odd");

        asNode.manageRole(NODE, wanted(new Account("renamed", "second"), "Role odd", List.of()));
        assertThat(server.node().roles().byName())
                .containsKeys("root", "renamed")
                .doesNotContainKey(odd.username());

        asNode.dropRoleOf(NODE, "Role odd");
        asNode.dropRoleOf(NODE, "Role odd");
        assertThat(server.node().roles().byName()).containsKey("root").doesNotContainKey("renamed");
    }

    @Test
    void aPasswordThatCouldNotBeSentOrHashedWholeHasAFlaw() {
        var hasher = new Bcrypt(server.ports().scheduler());

        assertThat(List.of("", "a\0b", "x".repeat(73), "\u00fc".repeat(37)))
                .allSatisfy(password ->
                        assertThat(hasher.flawOf(password)).contains("a password has 1 to 72 bytes, and no NUL"));
        assertThat(hasher.flawOf("x".repeat(72))).isEmpty();
    }

    @Test
    void aRoleThatCouldNotWorkIsRefusedWithoutItsPassword() {
        assertThatThrownBy(() -> asNode.manageRole(
                        NODE, wanted(new Account("long", "hunter2".repeat(11)), "Role long", List.of())))
                .hasMessageContaining("72 bytes")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> asNode.manageRole(
                        NODE, wanted(CLERK, "Role clerk", List.of(new ManagedRole.Grant("CREATE", "app", "t")))))
                .hasMessageContaining("the permissions on <table app.t> are");
        assertThatThrownBy(() -> asNode.manageRole(NODE, wanted(ROOT, "Role root", List.of())))
                .hasMessageContaining("no superuser");
    }

    @Test
    void rightsCanChangeWhileThePasswordStays() throws Exception {
        var account = new Account("keeper", "kept");
        asNode.manageRole(NODE, wanted(account, "Role keeper", List.of()));
        asNode.manageRole(
                NODE,
                new ManagedRole.Wanted(new ManagedRole("keeper", "Role keeper", "1", true, true, List.of()), null));

        try (AdminClient promoted = client(nodes.trust().context(), account)) {
            assertThat(promoted.node(NODE).state()).isEqualTo(NodeInfo.State.SERVING);
        }
        asNode.dropRoleOf(NODE, "Role keeper");
    }

    @Test
    void silentStrangersKeepNobodyFromTheAdminApiOrTheProbes() throws Exception {
        List<Socket> silent = new ArrayList<>();
        try (HttpClient http =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
            for (int i = 0; i < 300; i++) {
                silent.add(new Socket(HOST, 7080));
                silent.add(new Socket(HOST, 9180));
            }

            assertThat(asNode.node(NODE).state()).isEqualTo(NodeInfo.State.SERVING);
            var probe = HttpRequest.newBuilder(URI.create("http://" + HOST + ":9180/metrics"))
                    .build();
            assertThat(http.send(probe, HttpResponse.BodyHandlers.discarding()).statusCode())
                    .isEqualTo(200);
            assertThat(silent.getFirst().getInputStream().read()).isEqualTo(-1);
        } finally {
            for (Socket socket : silent) {
                socket.close();
            }
        }
    }

    private static Credentials newCluster() {
        return Authority.create(Instant.now()).issue(List.of(), Duration.ofDays(9), Instant.now());
    }

    private static ManagedRole.Wanted wanted(Account account, String resource, List<ManagedRole.Grant> grants) {
        return new ManagedRole.Wanted(
                new ManagedRole(account.username(), resource, "1", false, true, grants), account.password());
    }

    private static AdminClient client(SSLContext tls, Account account) {
        var patient = new AdminClient.Timeouts(TestServers.PATIENCE, TestServers.PATIENCE, TestServers.PATIENCE);
        return new AdminClient(patient, new ClientSecurity(tls, account));
    }

    private static String basic(String login) {
        return "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
    }

    private static int status(HttpClient http, String method, String path, String login) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("https://" + HOST + ":7080" + path))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.noBody());
        return http.sendAsync(
                        (login.isEmpty() ? request : request.header("Authorization", login)).build(),
                        HttpResponse.BodyHandlers.discarding())
                .join()
                .statusCode();
    }
}
