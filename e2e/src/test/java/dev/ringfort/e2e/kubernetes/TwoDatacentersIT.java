package dev.ringfort.e2e.kubernetes;

import static com.datastax.oss.driver.api.core.ConsistencyLevel.ALL;
import static com.datastax.oss.driver.api.core.ConsistencyLevel.EACH_QUORUM;
import static com.datastax.oss.driver.api.core.ConsistencyLevel.LOCAL_ONE;
import static com.datastax.oss.driver.api.core.ConsistencyLevel.LOCAL_QUORUM;
import static com.datastax.oss.driver.api.core.ConsistencyLevel.QUORUM;
import static dev.ringfort.e2e.kubernetes.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.metadata.Node;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.ClientSecurity;
import dev.ringfort.admin.Ring;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The life of the two-datacenter example. Each test goes on from where the one before it left the cluster. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TwoDatacentersIT {
    private static final String EXAMPLE = "crds/examples/two-datacenters.yaml";
    private static final String EAST = "dc_east";
    private static final String WEST = "dc_west";
    private static final int ROWS = 100;

    @RegisterExtension
    final Scenario scenario = new Scenario("two-datacenters");

    private final Shop shop = new Shop(scenario);
    private final Resource cluster = shop.cluster();
    private final Resource keyspace = shop.keyspace();
    private final Faults faults = new Faults(scenario.client());
    private final Ledger ledger = new Ledger();

    /** Read once, since it must stay good through all that follows. */
    private Login login;

    private Watch watch;

    @TempDir
    static Path prometheusFolder;

    @AfterAll
    void stopWatching() {
        Optional.ofNullable(watch).ifPresent(Watch::close);
    }

    @Test
    @Order(1)
    void aKeyspaceAppliedBeforeItsClusterSaysWhatItWaitsFor() throws IOException {
        String keyspaceAlone = Stream.of(Files.readString(Path.of(EXAMPLE)).split("(?m)^---$"))
                .filter(document -> document.contains("kind: Keyspace"))
                .findFirst()
                .orElseThrow();
        scenario.apply(keyspaceAlone);

        assertThat(keyspace.awaitNotReady().getMessage()).contains("shop");
    }

    @Test
    @Order(2)
    void theExampleBecomesSixNodesWithARackInEachZoneAndAKeyspace() {
        scenario.kubectl("apply", "-f", EXAMPLE).run();
        cluster.awaitReady();
        keyspace.awaitReady();
        login = shop.login();

        try (var east = connect(EAST)) {
            assertThat(east.metadata().getNodes().values())
                    .map(node -> node.getDatacenter() + " " + node.getRack())
                    .containsExactlyInAnyOrder(
                            "dc_east zone-a",
                            "dc_east zone-b",
                            "dc_east zone-c",
                            "dc_west zone-a",
                            "dc_west zone-b",
                            "dc_west zone-c");
            assertThat(east.metadata().getKeyspace("app").orElseThrow().getReplication())
                    .containsEntry(EAST, "3")
                    .containsEntry(WEST, "3");
            east.createTable();
        }
    }

    @Test
    @Order(3)
    void rowsWrittenAtLocalQuorumInTheEastAreReadInTheWest() {
        try (var east = connect(EAST);
                var west = connect(WEST)) {
            var rows = east.write(ROWS, LOCAL_QUORUM);

            east.assertReads(rows, LOCAL_QUORUM);
            // LOCAL_QUORUM does not wait for the west. Nor can a local read there fetch what never arrived.
            await("the rows reach the west").untilAsserted(() -> west.assertReads(rows, LOCAL_QUORUM));
        }
    }

    @Test
    @Order(4)
    void prometheusScrapesEveryNodeAndEveryQueryOfTheChartFindsItsMetrics() throws Exception {
        watch = Watch.start(scenario, prometheusFolder);
        watch.awaitScraped(6);

        watch.assertEveryQueryNamesMetricsThatExist();
        watch.awaitDataInEveryPanel();
        await("no alert is raised").until(watch::alerts, List::isEmpty);
    }

    @Test
    @Order(5)
    void withOneEasternPodDownLocalQuorumWorksAndAllIsUnavailable() {
        faults.holdReplacements();
        faults.stop(shop.readyPods(EAST).getFirst());

        try (var east = connect(EAST)) {
            east.assertReads(east.write(ROWS, LOCAL_QUORUM), LOCAL_QUORUM);
            east.awaitUnavailable(ALL, 6, 5);
        }
        assertThat(shop.readyPods(EAST)).hasSize(2);
    }

    @Test
    @Order(6)
    void theMemberThatWasStoppedFiresItsAlert() throws AdminException {
        List<String> down = ring(WEST).members().stream()
                .filter(member -> !member.up())
                .map(member -> member.hostId().toString())
                .toList();

        assertThat(watch.awaitFiring("RingfortMemberDown"))
                .map(alert -> alert.get("member").asText())
                .hasSize(1)
                .isEqualTo(down);
        watch.close();
    }

    @Test
    @Order(7)
    void withTwoEasternPodsDownLocalQuorumIsUnavailableAndLocalOneWorks() {
        faults.kill(List.of(shop.readyPods(EAST).getFirst()));

        try (var east = connect(EAST)) {
            east.awaitUnavailable(LOCAL_QUORUM, 2, 1);
            east.assertReads(east.write(ROWS, LOCAL_ONE), LOCAL_ONE);
        }
        assertThat(shop.readyPods(EAST)).hasSize(1);
        cluster.awaitNotReady();
    }

    @Test
    @Order(8)
    void podsThatWereDownReturnAndTheClusterIsReadyAgain() {
        faults.releaseReplacements();

        awaitWhole();
        try (var east = connect(EAST)) {
            east.assertReads(ledger.acknowledgedAt(LOCAL_QUORUM), LOCAL_QUORUM);
        }
    }

    @Test
    @Order(9)
    void withTheWestCutOffLocalQuorumAndLoginsWorkWhileQuorumAndEachQuorumFail() throws IOException {
        try (var east = connect(EAST);
                var west = connect(WEST)) {
            faults.partition(shop.readyPods(EAST), shop.readyPods(WEST));

            // Once while the east still takes the west for alive, and once when it knows better.
            east.assertReads(east.write(ROWS, LOCAL_QUORUM), LOCAL_QUORUM);
            east.awaitUnavailable(QUORUM, 4, 3);
            east.awaitUnavailable(EACH_QUORUM, 2, 0);
            var rows = east.write(ROWS, LOCAL_QUORUM);
            east.assertReads(rows, LOCAL_QUORUM);
            assertThat(west.read(rows.getLast(), LOCAL_QUORUM)).isEmpty();
            // No node has checked the superuser's password yet, and one side has no quorum for the metadata.
            Login superuser = Login.of(scenario, "shop-superuser");
            for (Pod pod : shop.pods()) {
                assertThat(login.tryAt(pod)).isEmpty();
                assertThat(superuser.tryAt(pod)).isEmpty();
            }

            faults.heal(shop.pods());
            awaitWhole();
            west.assertReads(rows, EACH_QUORUM);
        }
    }

    @Test
    @Order(10)
    void afterEveryPodIsKilledAndReturnsAtANewAddressEveryAcknowledgedRowIsThere() {
        Set<UUID> members = hostIds();
        List<Pod> before = shop.pods();
        List<Pod> operator = scenario.client()
                .pods()
                .inNamespace(Scenario.OPERATOR_NAMESPACE)
                .list()
                .getItems();
        faults.holdReplacements();

        try (var east = connect(EAST)) {
            int enough = ledger.acknowledgedSales().size() + ROWS;
            var writer = CompletableFuture.runAsync(() -> east.writeUntilFailure(LOCAL_QUORUM));
            await("writes are under way")
                    .until(() -> writer.isDone() || ledger.acknowledgedSales().size() >= enough);
            assertThat(writer).isNotDone();
            faults.kill(Stream.concat(before.stream(), operator.stream()).toList());
            assertThat(writer)
                    .failsWithin(Duration.ofMinutes(5))
                    .withThrowableThat()
                    .withCauseInstanceOf(DriverException.class);
        }
        faults.releaseReplacements();
        awaitWhole();

        assertThat(addresses(shop.pods())).hasSize(6).doesNotContainAnyElementsOf(addresses(before));
        assertThat(hostIds()).isEqualTo(members);
        assertNothingLostOrInvented();
    }

    @Test
    @Order(11)
    void deletingTheClusterAndApplyingItAgainBringsEveryRowBack() {
        Set<UUID> members = hostIds();
        cluster.delete();
        shop.awaitNoPods();
        keyspace.awaitNotReady();

        scenario.kubectl("apply", "-f", EXAMPLE).run();
        awaitWhole();
        keyspace.awaitReady();

        assertThat(hostIds()).isEqualTo(members);
        assertNothingLostOrInvented();
    }

    @Test
    @Order(12)
    void withTheOperatorStoppedEveryPodReturnsAtAnotherAddressAndTheRingComesBack() {
        Set<UUID> members = hostIds();
        List<Pod> before = shop.pods();
        faults.scaleOperator(0);

        faults.kill(before);
        awaitEveryReplicaReached();

        assertThat(addresses(shop.pods())).doesNotContainAnyElementsOf(addresses(before));
        assertThat(hostIds()).isEqualTo(members);
        faults.scaleOperator(1);
    }

    @Test
    @Order(13)
    void theDatacenterWithTwoOfTheThreeVotersIsLostAndTheOtherGoesOnAlone() throws AdminException {
        String lost = datacenterWithTwoVoters();
        String left = lost.equals(EAST) ? WEST : EAST;
        String declared = "datacenters: [{name: %s, nodes: 3, lost: true}, {name: %s, nodes: 3}]".formatted(lost, left);
        cluster.patch(declared);
        cluster.awaitReason("DatacenterNotLost");
        scenario.kubectl("apply", "-f", EXAMPLE).run();
        cluster.awaitReady();

        try (var survivor = connect(left)) {
            faults.holdReplacements();
            faults.kill(shop.readyPods(lost));
            cluster.patch(declared);
            survivor.write(ROWS, LOCAL_QUORUM);
            cluster.awaitReady();
            faults.releaseReplacements();

            assertThat(ring(left).epoch().generation()).isGreaterThan(1);
            assertThat(ring(left).members())
                    .hasSize(3)
                    .allMatch(member -> member.datacenter().equals(left));
            await("its pods are gone").until(shop::pods, pods -> pods.size() == 3);
            assertThat(shop.claims()).hasSize(6);
            assertThat(keyspace.awaitReason("DatacenterLost").getMessage()).contains(lost, "spec.replication");

            keyspace.patch("replication: {%s: null}".formatted(lost));
            keyspace.awaitReady();
            assertThat(Set.copyOf(survivor.scan(ALL))).containsAll(ledger.acknowledgedSales());
        }
    }

    @Test
    @Order(14)
    void aReplicationFactorOfTwoIsWarnedOfForAsLongAsItLasts() {
        String left = shop.readyPods(EAST).isEmpty() ? WEST : EAST;

        keyspace.patch("replication: {%s: 2}".formatted(left));
        keyspace.awaitReady();
        assertThat(keyspace.read().at("/status/conditions").findValuesAsText("reason"))
                .containsExactly("Ready", "ReplicationFactorTwo");
        assertThat(keyspace.warnings()).containsOnlyOnce("ReplicationFactorTwo");

        keyspace.patch("replication: {%s: 3}".formatted(left));
        keyspace.awaitReady();
        assertThat(keyspace.read().at("/status/conditions").findValuesAsText("reason"))
                .containsExactly("Ready");
    }

    private String datacenterWithTwoVoters() throws AdminException {
        List<String> votes = ring(EAST).members().stream()
                .filter(Ring.Member::voter)
                .map(Ring.Member::datacenter)
                .sorted()
                .toList();
        assertThat(votes).hasSize(3).containsOnly(EAST, WEST);
        return votes.get(1);
    }

    private Ring ring(String datacenter) throws AdminException {
        Login superuser = Login.of(scenario, "shop-superuser");
        return Shop.ring(
                shop.readyPods(datacenter).getFirst(), new ClientSecurity(superuser.tls(), superuser.account()));
    }

    private void assertNothingLostOrInvented() {
        try (var east = connect(EAST)) {
            // First from the east's disks alone, before a wider read can mend them from the west.
            east.assertReads(ledger.acknowledgedAt(LOCAL_QUORUM), LOCAL_QUORUM);
            assertThat(Set.copyOf(east.scan(ALL)))
                    .containsAll(ledger.acknowledgedSales())
                    .doesNotContainAnyElementsOf(ledger.refusedSales());
        }
    }

    private void awaitWhole() {
        awaitEveryReplicaReached();
        cluster.awaitReady();
    }

    private void awaitEveryReplicaReached() {
        for (String datacenter : List.of(EAST, WEST)) {
            await(datacenter + " has three ready pods")
                    .until(() -> shop.readyPods(datacenter).size() == 3);
        }
        for (String datacenter : List.of(EAST, WEST)) {
            // A new connection each time, since a node may have told the last one a peer's old address.
            await(datacenter + " reaches every replica").untilAsserted(() -> {
                try (var application = connect(datacenter)) {
                    application.assertEveryNodeReachesAllReplicas(3);
                }
            });
        }
    }

    private Application connect(String datacenter) {
        return new Application(datacenter, shop.readyPods(datacenter), login, ledger);
    }

    private Set<UUID> hostIds() {
        try (var east = connect(EAST)) {
            return east.metadata().getNodes().values().stream()
                    .map(Node::getHostId)
                    .collect(Collectors.toSet());
        }
    }

    private static List<String> addresses(List<Pod> pods) {
        return pods.stream().map(pod -> pod.getStatus().getPodIP()).toList();
    }
}
