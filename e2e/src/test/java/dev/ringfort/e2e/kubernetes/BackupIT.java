package dev.ringfort.e2e.kubernetes;

import static com.datastax.oss.driver.api.core.ConsistencyLevel.ALL;
import static com.datastax.oss.driver.api.core.ConsistencyLevel.ONE;
import static dev.ringfort.e2e.kubernetes.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ringfort.admin.BackupLocation;
import dev.ringfort.e2e.program.Program;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Backs three nodes up to S3 under load, destroys them, and restores two. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BackupIT {
    private static final Logger LOG = LoggerFactory.getLogger(BackupIT.class);
    private static final String NODES = "resources: {limits: {memory: 512Mi}}, datacenters: [{name: dc, nodes: %d}]";

    @RegisterExtension
    static final Scenario SCENARIO = new Scenario("backup");

    private final Shop shop = new Shop(SCENARIO);
    private final Ledger ledger = new Ledger();
    private ObjectStore store;
    private String storage;
    private Login reader;
    private List<Sale> deleted;
    private List<Sale> kept;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        store = new ObjectStore(SCENARIO, folder);
        storage = "storage: {url: 's3://%s/shop', endpoint: '%s', region: us-east-1, secretName: s3}"
                .formatted(ObjectStore.BUCKET, store.endpoint());
        shop.cluster().apply(NODES.formatted(3) + ", deletionPolicy: Delete");
        shop.keyspace().apply("cluster: shop, replication: {dc: 2}");
        SCENARIO.client()
                .resource(new SecretBuilder()
                        .withNewMetadata()
                        .withNamespace(SCENARIO.namespace())
                        .withName("s3")
                        .endMetadata()
                        .withStringData(store.key())
                        .build())
                .create();
        store.awaitBucket();
        shop.awaitReady();
    }

    @AfterAll
    void stop() {
        store.close();
    }

    @Test
    @Order(1)
    void aBackupIsTakenUnderLoad() {
        try (Application application = application(superuser());
                CqlSession session = Application.connect("dc", shop.readyPods("dc"), superuser())) {
            application.createTable();
            deleted = application.write(20, ONE);
            var _ = application.write(200, ONE);
            deleted.forEach(sale -> session.execute("DELETE FROM app.sales WHERE id = " + sale.id()));
            fillWithBlobs(session);
            reader = superuser().with("username", "reader").with("password", "of the old cluster");
            session.execute("CREATE ROLE reader WITH LOGIN = true AND PASSWORD = 'of the old cluster'");
            session.execute("GRANT SELECT ON KEYSPACE app TO reader");

            var stop = new AtomicBoolean();
            CompletableFuture<Void> load = CompletableFuture.runAsync(
                    () -> {
                        while (!stop.get()) {
                            var _ = application.write(1, ONE);
                        }
                    },
                    Thread.ofPlatform().daemon()::start);
            await("the load runs")
                    .until(() -> load.isDone() || ledger.acknowledgedSales().size() > 300);
            kept = ledger.acknowledgedSales().stream()
                    .filter(sale -> !deleted.contains(sale))
                    .toList();
            try {
                assertThat(backUp("loaded").at("/uploadedBytes").asLong()).isGreaterThan(10 << 20);
            } finally {
                stop.set(true);
            }
            load.join();
        }
    }

    @Test
    @Order(2)
    void aBackupOfUnchangedDataUploadsNextToNothing() {
        var _ = backUp("still");
        JsonNode again = backUp("again");
        assertThat(again.at("/uploadedBytes").asLong())
                .isLessThan(again.at("/bytes").asLong() / 100);
    }

    @Test
    @Order(3)
    void onlyThePolicyDeleteAndASchedulesRetentionDeleteFromTheStorage() {
        backup("again").patch("deletionPolicy: Delete");
        backup("again").delete();
        backup("loaded").delete();
        SCENARIO.kubectl("label", "backups.ringfort.dev", "still", "ringfort.dev/schedule=often")
                .run();
        var schedule = new Resource(SCENARIO, "BackupSchedule", "often");
        schedule.apply("cluster: shop, schedule: '* * * * *', keep: 1, " + storage);
        await("the schedule expires a backup")
                .until(() -> store.keys("shop/backups/still/").isEmpty());
        schedule.delete();

        assertThat(store.keys("shop/backups/"))
                .contains("shop/backups/loaded/manifest")
                .anyMatch(key -> key.matches("shop/backups/often-.*/manifest"))
                .noneMatch(key -> key.contains("/again/"));
    }

    @Test
    @Order(4)
    void aSmallerClusterRestoresEveryRowThatWasAcknowledgedBefore() {
        assertNoSecretIsShown();
        shop.cluster().delete();
        shop.awaitNoPods();
        await("the volumes are gone").until(shop::claims, List::isEmpty);

        shop.cluster().apply(NODES.formatted(2) + ", restore: {backup: unknown, " + storage + "}");
        assertThat(shop.cluster().awaitReason("RestoreRefused").getMessage()).contains("there is no backup unknown");
        await("a node is ready").until(() -> !shop.readyPods("dc").isEmpty());
        assertThatThrownBy(() -> Application.connect("dc", shop.readyPods("dc"), superuser())
                        .close())
                .hasMessageContaining("waits to be restored");
        shop.cluster().patch("restore: {backup: loaded}");
        shop.awaitReady();

        try (Application application =
                application(reader.with("ca.crt", superuser().entries().get("ca.crt")))) {
            assertThat(application.scan(ONE)).containsAll(kept).doesNotContainAnyElementsOf(deleted);
        }
    }

    @Test
    @Order(5)
    void aRestartRestoresNothingAgain() {
        try (CqlSession session = Application.connect("dc", shop.readyPods("dc"), superuser())) {
            assertThat(session.execute("SELECT id, body FROM app.blobs").all())
                    .hasSize(100)
                    .allSatisfy(row -> assertThat(row.getByteBuffer("body")).isEqualTo(blob(row.getInt("id"))));
            session.execute("DROP TABLE app.blobs");
        }
        assertNoSecretIsShown();
        List<String> before = shop.podUids();
        SCENARIO.kubectl("delete", "pods", "--all").run();
        await("the pods are back")
                .until(() -> shop.readyPods("dc").size() == 2 && Collections.disjoint(before, shop.podUids()));
        shop.awaitReady();
        try (CqlSession session = Application.connect("dc", shop.readyPods("dc"), superuser())) {
            assertThat(session.getMetadata().getKeyspace("app").orElseThrow().getTables())
                    .hasSize(1);
        }
    }

    private JsonNode backUp(String name) {
        backup(name).apply("cluster: shop, " + storage);
        backup(name).awaitReady();
        JsonNode status = backup(name).read().at("/status");
        LOG.info("Backup {} has {} bytes, and uploaded {}", name, status.at("/bytes"), status.at("/uploadedBytes"));
        return status;
    }

    private void assertNoSecretIsShown() {
        Stream<Program> shown = Stream.concat(
                Stream.of(
                        SCENARIO.kubectl("get", "ringfort,events,pods", "--output=json"),
                        SCENARIO.kubectl(
                                "logs", "--namespace", Scenario.OPERATOR_NAMESPACE, "deployment/ringfort-operator")),
                shop.pods().stream()
                        .map(pod -> SCENARIO.kubectl("logs", pod.getMetadata().getName())));
        assertThat(shown.map(Program::run))
                .noneMatch(text -> text.contains(store.key().get(BackupLocation.Key.SECRET)));
    }

    /** Enough for a file to need several objects. */
    private static void fillWithBlobs(CqlSession session) {
        session.execute("CREATE TABLE app.blobs (id int PRIMARY KEY, body blob)");
        for (int id = 0; id < 100; id++) {
            session.execute(SimpleStatement.newInstance("INSERT INTO app.blobs (id, body) VALUES (?, ?)", id, blob(id))
                    .setConsistencyLevel(ALL));
        }
    }

    private static ByteBuffer blob(int id) {
        byte[] bytes = new byte[100_000];
        new Random(id).nextBytes(bytes);
        return ByteBuffer.wrap(bytes);
    }

    private Application application(Login login) {
        return new Application("dc", shop.readyPods("dc"), login, ledger);
    }

    private static Login superuser() {
        return Login.of(SCENARIO, "shop-superuser");
    }

    private static Resource backup(String name) {
        return new Resource(SCENARIO, "Backup", name);
    }
}
