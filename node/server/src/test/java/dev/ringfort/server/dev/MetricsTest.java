package dev.ringfort.server.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.core.schema.Table;
import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.TestServers;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The metrics of the first of two nodes. Each test goes on from where the one before it left them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MetricsTest {
    private static final String ADDRESS = "127.0.153.11";

    private DrivenCluster cluster;
    private CqlSession session;

    @BeforeAll
    void start(@TempDir Path folder) {
        cluster = DrivenCluster.start(folder, 2, ADDRESS);
        session = cluster.session();
        session.execute("CREATE TABLE ks.t (k int PRIMARY KEY, v int)");
    }

    @AfterAll
    void stop() {
        cluster.close();
    }

    @Test
    @Order(1)
    void statementsAreTimedByOperationAndLevel() throws Exception {
        session.execute(here("INSERT INTO ks.t (k, v) VALUES (1, 1)"));
        session.execute(here("UPDATE ks.t SET v = 2 WHERE k = 1 IF v = 1"));
        session.execute(here("BEGIN BATCH DELETE FROM ks.t WHERE k = 2 APPLY BATCH"));
        session.execute(BatchStatement.newInstance(BatchType.UNLOGGED, here("DELETE FROM ks.t WHERE k = 3"))
                .setNode(first()));
        session.execute(session.prepare("SELECT * FROM ks.t WHERE k = ?")
                .bind(1)
                .setConsistencyLevel(ConsistencyLevel.ALL)
                .setNode(first()));

        assertThat(scrape().lines())
                .contains(
                        "ringfort_request_duration_seconds_count{operation=\"write\",consistency=\"QUORUM\",} 1.0",
                        "ringfort_request_duration_seconds_count{operation=\"conditional\",consistency=\"QUORUM\",} 1.0",
                        "ringfort_request_duration_seconds_count{operation=\"batch\",consistency=\"QUORUM\",} 2.0",
                        "ringfort_request_duration_seconds_bucket{operation=\"read\",consistency=\"ALL\",le=\"+Inf\",} 1.0",
                        "ringfort_request_errors_total{operation=\"read\",consistency=\"ALL\",kind=\"unavailable\",} 0.0")
                .noneMatch(line -> line.contains("operation=\"read\",consistency=\"ONE\""));
    }

    @Test
    @Order(2)
    void everyMetricIsDocumented() throws Exception {
        List<String> names = Pattern.compile("# TYPE ringfort_(\\w+)")
                .matcher(scrape())
                .results()
                .map(found -> "`" + found.group(1) + "`")
                .toList();

        assertThat(Files.readString(Path.of("../../docs/monitoring.md"))).contains(names);
    }

    @Test
    @Order(3)
    void theRepairAgeGrowsWhileAReplicaIsDownAndItsErrorsAreCounted() throws Exception {
        Node node = cluster.nodes().servers().getFirst().node();
        var tables = node.cluster().orElseThrow().metadata().schema().stored().stream()
                .map(Table::id)
                .collect(Collectors.toSet());
        await().atMost(TestServers.PATIENCE).untilAsserted(() -> {
            assertThat(node.convergence().repair(tables, false)).succeedsWithin(TestServers.PATIENCE);
            assertThat(scrape().lines()).contains("ringfort_repair_age_seconds 0.0", "ringfort_unrepaired_bytes 0.0");
        });

        Server other = cluster.nodes().servers().getLast();
        other.close();
        await().atMost(TestServers.PATIENCE)
                .untilAsserted(() -> assertThat(scrape().lines())
                        .contains("ringfort_member_up{member=\"%s\",} 0.0"
                                .formatted(other.node().id())));
        session.execute(here("INSERT INTO ks.t (k, v) VALUES (4, 4)").setConsistencyLevel(ConsistencyLevel.ONE));
        assertThatThrownBy(() -> session.execute(
                        here("SELECT * FROM ks.t WHERE k = 4").setConsistencyLevel(ConsistencyLevel.ALL)))
                .isInstanceOf(DriverException.class);

        await().atMost(TestServers.PATIENCE)
                .untilAsserted(() -> assertThat(scrape().lines())
                        .contains(
                                "ringfort_request_errors_total{operation=\"read\",consistency=\"ALL\",kind=\"unavailable\",} 1.0")
                        .doesNotContain("ringfort_repair_age_seconds 0.0", "ringfort_hint_age_seconds 0.0"));
    }

    private SimpleStatement here(String cql) {
        return SimpleStatement.newInstance(cql).setNode(first());
    }

    private com.datastax.oss.driver.api.core.metadata.Node first() {
        return session.getMetadata()
                .getNodes()
                .get(cluster.nodes().servers().getFirst().node().id().value());
    }

    private static String scrape() throws IOException, InterruptedException {
        try (var http = HttpClient.newHttpClient()) {
            return http.send(
                            HttpRequest.newBuilder(URI.create("http://" + ADDRESS + ":9180/metrics"))
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .body();
        }
    }
}
