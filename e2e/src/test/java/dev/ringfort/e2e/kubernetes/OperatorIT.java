package dev.ringfort.e2e.kubernetes;

import static dev.ringfort.e2e.kubernetes.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ringfort.e2e.program.Program;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Two operators with rights in one namespace only, and a cluster of one node there. Each test goes on from where the one
 * before it left off.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OperatorIT {
    private static final String OPERATOR = "ringfort-operator";

    @RegisterExtension
    final Scenario scenario = new Scenario("one-namespace");

    private final Shop shop = new Shop(scenario);

    @AfterAll
    void serveEveryNamespaceAgain() {
        if (!scenario.failed()) {
            shop.keyspace().delete();
            upgrade("watchNamespace=");
        }
    }

    @Test
    @Order(1)
    void anOperatorForOneNamespaceHasNoRightsInAnother() {
        upgrade("replicas=2,watchNamespace=" + scenario.namespace());

        assertThat(mayReadSecretsIn(scenario.namespace())).isTrue();
        assertThat(mayReadSecretsIn("default")).isFalse();
    }

    @Test
    @Order(2)
    void aStorageClassThatDoesNotExistCanBeCorrected() {
        shop.cluster().apply("""
                datacenters: [{name: dc_east, nodes: 1}], storage: {size: 1Gi, storageClassName: typo},
                  podLabels: {team: sales}, podAnnotations: {note: kept}, imagePullSecrets: [{name: registry}],
                  config: {logLevel: info, streamThroughput: 100Mi},
                  placement: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
                    {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [zone-b]}]}]}}}}""");
        await("a claim asks for the class").until(shop::claims, claims -> claims.size() == 1);

        shop.cluster().patch("storage: {storageClassName: null}");
        shop.cluster().awaitReady();

        assertThat(shop.cluster()
                        .read()
                        .at("/status/datacenters/0/members/0/rack")
                        .asText())
                .isEqualTo("zone-b");
        assertThat(shop.pods().getFirst().getMetadata().getLabels()).containsEntry("team", "sales");
    }

    @Test
    @Order(3)
    void aSecondKeyspaceForOneNameIsRefusedAndSoIsAnUnknownDatacenter() {
        shop.keyspace().apply("cluster: shop, replication: {dc_north: 1}");
        shop.keyspace().awaitReason("UnknownDatacenter");
        shop.keyspace().apply("cluster: shop, replication: {dc_east: 1}");
        shop.keyspace().awaitReady();

        var twin = Resource.keyspace(scenario, "twin");
        twin.apply("cluster: shop, name: app, replication: {dc_east: 1}, deletionPolicy: Delete");
        twin.awaitReason("ManagedElsewhere");
        assertThat(twin.warnings()).contains("ManagedElsewhere");
        twin.delete();
    }

    @Test
    @Order(4)
    void whenTheLeaderDiesAnotherOperatorTakesOverAndRestartsNothing() {
        List<String> pods = shop.podUids();
        String written = version();
        Pod leader = scenario.client()
                .pods()
                .inNamespace(Scenario.OPERATOR_NAMESPACE)
                .withName(leader())
                .require();

        new Faults(scenario.client()).kill(List.of(leader));
        await("another operator leads")
                .until(() -> !leader().equals(leader.getMetadata().getName()));
        shop.keyspace().patch("deletionPolicy: Delete");
        shop.awaitReady();

        assertThat(shop.podUids()).isEqualTo(pods);
        assertThat(version()).isEqualTo(written);
    }

    @Test
    @Order(5)
    void aPausedClusterHasNoPodsAndResumesWithTheSameMember() {
        List<String> members = shop.members();
        shop.cluster().patch("paused: true");
        shop.cluster().awaitReason("Paused");
        shop.keyspace().awaitReason("Paused");
        assertThat(shop.pods()).isEmpty();

        shop.cluster().patch("paused: false");
        shop.awaitReady();
        assertThat(shop.members()).isEqualTo(members);
    }

    @Test
    @Order(6)
    void aVolumeGrowsUnderItsRunningPodAndCannotShrink() {
        assumeTrue(
                Boolean.TRUE.equals(scenario.client()
                        .storage()
                        .v1()
                        .storageClasses()
                        .withName("standard")
                        .require()
                        .getAllowVolumeExpansion()),
                "kind's volumes cannot grow");
        List<String> pods = shop.podUids();

        shop.cluster().patch("storage: {size: 2Gi}");
        shop.cluster().awaitReady();
        assertThat(shop.claims().getFirst().getStatus().getCapacity()).containsEntry("storage", new Quantity("2Gi"));

        shop.cluster().patch("storage: {size: 1Gi}");
        shop.cluster().awaitReason("StorageChangeRefused");
        assertThat(shop.podUids()).isEqualTo(pods);
        assertThat(shop.pods())
                .map(HasMetadata::getMetadata)
                .allMatch(pod -> pod.getOwnerReferences().size() == 1);
    }

    private String version() {
        return shop.cluster().read().at("/metadata/resourceVersion").asText();
    }

    private String leader() {
        return scenario.client()
                .leases()
                .inNamespace(Scenario.OPERATOR_NAMESPACE)
                .withName(OPERATOR)
                .require()
                .getSpec()
                .getHolderIdentity();
    }

    private boolean mayReadSecretsIn(String namespace) {
        String account = "system:serviceaccount:" + Scenario.OPERATOR_NAMESPACE + ":" + OPERATOR;
        return scenario.kubectl("auth", "can-i", "get", "secrets", "--namespace", namespace, "--as", account)
                        .attempt()
                        .exitCode()
                == 0;
    }

    private void upgrade(String settings) {
        Program.of("helm", "upgrade", OPERATOR, "charts/ringfort-operator", "--kubeconfig", scenario.kubeconfig())
                .with("--namespace", Scenario.OPERATOR_NAMESPACE, "--set", settings, "--wait", "--timeout", "5m")
                .run();
    }
}
