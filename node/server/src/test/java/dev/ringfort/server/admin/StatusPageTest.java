package dev.ringfort.server.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.ringfort.admin.AdminApi;
import dev.ringfort.admin.AdminJson;
import dev.ringfort.admin.Availability;
import dev.ringfort.admin.Keyspaces;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.TestServers;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The page's files, and the requests that only it makes. What it does in a browser is tested by {@code e2e/browser/run}. */
class StatusPageTest {
    private static final String HOST = "127.0.154.101";
    private static final Pattern REFERENCE = Pattern.compile("(?:src|href)=\"([^\"]*)\"");

    private static Server server;

    private final HttpClient http =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = TestServers.serving(folder, HOST);
        Keyspace shop =
                Keyspace.empty("shop", new Replication.Simple(2)).with(new Table(new TableId(1), "shop", "blobs"));
        server.joined()
                .join()
                .changeSchema(metadata -> metadata.schema().with(shop))
                .join();
    }

    @AfterEach
    void closeClient() {
        http.shutdownNow();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void theNodeServesEveryFileThatThePageNamesUnderAStrictPolicy() throws Exception {
        HttpResponse<String> page = send(request("/"));
        List<String> files = REFERENCE
                .matcher(page.body())
                .results()
                .map(found -> found.group(1))
                .toList();

        assertThat(page.headers().firstValue("Content-Type")).contains("text/html; charset=utf-8");
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for 'script'")
                .doesNotContain("unsafe", "*", ":");
        assertThat(files).isNotEmpty().allSatisfy(file -> {
            assertThat(file).startsWith("/status/");
            assertThat(send(request(file)).statusCode()).isEqualTo(200);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"/status/", "/status/none.js", "/status/../logback.xml", "/status/%2e%2e/status/main.js"})
    void noOtherFileIsServed(String path) throws Exception {
        assertThat(send(request(path)).statusCode()).isEqualTo(404);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/status/main.js", AdminApi.AVAILABILITY, AdminApi.ALL_KEYSPACES})
    void itCanOnlyBeReadAndNotByAnotherSite(String path) throws Exception {
        HttpRequest.Builder post =
                request(path).header("Content-Type", "application/json").POST(HttpRequest.BodyPublishers.noBody());

        assertThat(send(post).statusCode()).isEqualTo(405);
        assertThat(send(request(path).header("Origin", "null")).statusCode()).isEqualTo(403);
    }

    @Test
    void tablesAreListedWithTheirPartitionKeys() throws Exception {
        var blobs = new Keyspaces.Table("blobs", List.of(new Keyspaces.Column("key", "blob")));

        assertThat(get(AdminApi.ALL_KEYSPACES, Keyspaces.class).keyspaces())
                .containsExactly(new Keyspaces.Keyspace("shop", Map.of("replication_factor", 2), List.of(blobs)));
    }

    @Test
    void oneNodeOfTwoReplicasMeetsOnlyTheLevelsThatNeedOne() throws Exception {
        Availability found = get(AdminApi.AVAILABILITY + "?keyspace=shop&table=blobs&key=0xcafe", Availability.class);

        assertThat(found.replicas())
                .containsExactly(new Availability.Replica(server.node().id().value(), true, true));
        assertThat(found.levels())
                .extracting(Availability.Level::name)
                .containsExactlyInAnyOrderElementsOf(Stream.of(dev.ringfort.cql.api.Level.values())
                        .map(Enum::name)
                        .toList());
        assertThat(found.levels())
                .filteredOn(level -> level.write().available())
                .extracting(Availability.Level::name, level -> level.read() != null)
                .containsExactly(tuple("ANY", false), tuple("ONE", true), tuple("LOCAL_ONE", true));
        assertThat(found.levels().getLast().write().needs())
                .containsExactly(new Availability.Need("datacenter1", 2, 1));
    }

    @Test
    void aKeyThatCannotBeParsedIsExplained() throws Exception {
        HttpResponse<String> refused = send(request(AdminApi.AVAILABILITY + "?keyspace=shop&table=blobs&key=tea"));

        assertThat(refused.statusCode()).isEqualTo(400);
        assertThat(refused.body()).contains("'tea' is not a valid blob for key");
    }

    private <T extends Record> T get(String path, Class<T> type) throws Exception {
        return AdminJson.decode(send(request(path)).body().getBytes(UTF_8), type);
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private static HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://" + HOST + ":7080" + path));
    }
}
