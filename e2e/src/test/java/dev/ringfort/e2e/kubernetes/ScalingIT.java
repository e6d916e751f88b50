package dev.ringfort.e2e.kubernetes;

import static dev.ringfort.e2e.kubernetes.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every kind of change to a cluster, each one edit, while a client writes and checks its reads. */
class ScalingIT {
    private static final Logger LOG = LoggerFactory.getLogger(ScalingIT.class);
    private static final String EAST = "dc_east";
    private static final String WEST = "dc_west";
    private static final long SEED = Long.parseLong(System.getenv().getOrDefault("E2E_SEED", "1"));

    @RegisterExtension
    static final Scenario SCENARIO = new Scenario("scaling");

    private final Shop shop = new Shop(SCENARIO);

    /** Read once, so its ca.crt is outdated from the middle on. */
    private Login login;

    private Visitor visitor;

    @Test
    void everyChangeIsOneEditAndDisturbsNoRequest() {
        changeEverything();
    }

    @Test
    void soItIsWithTheOperatorKilledAtRandomMoments() {
        try (var killer = new OperatorKiller(SCENARIO.client(), SEED)) {
            changeEverything();
            assertThat(killer.kills()).isGreaterThan(2);
        }
    }

    private void changeEverything() {
        shop.cluster()
                .apply(
                        "datacenters: [{name: dc_east, nodes: 3}], resources: {limits: {memory: 512Mi}}, deletionPolicy: Delete");
        shop.keyspace().apply("cluster: shop, replication: {dc_east: 3}");
        shop.client().apply("cluster: shop, grants: [{keyspace: app, permissions: [CREATE, SELECT, MODIFY]}]");
        shop.awaitReady();
        login = shop.login();
        try (var traffic = new Traffic(connect(EAST));
                var logins = new Visitor(shop, login)) {
            visitor = logins;
            List<String> firstPods = shop.podUids();
            step("grow to five nodes", 5, traffic, () -> datacenters("{name: dc_east, nodes: 5}"));
            step("shrink to three", 3, traffic, () -> datacenters("{name: dc_east, nodes: 3}"));
            step(
                    "add a datacenter",
                    6,
                    traffic,
                    () -> datacenters("{name: dc_east, nodes: 3}, {name: dc_west, nodes: 3}"));
            step("extend the keyspace", 6, traffic, () -> shop.keyspace().patch("replication: {dc_west: 3}"));
            step("renew the certificates", 6, traffic, () -> renew("certificateGeneration", "tls.key"));
            step("replace the authority", 6, traffic, () -> renew("authorityGeneration", "ca.crt"));
            assertThat(shop.podUids()).containsAll(firstPods);

            List<String> oldPods = shop.podUids();
            List<String> members = shop.members();
            step("roll every pod", 6, traffic, () -> shop.cluster().patch("resources: {limits: {memory: 640Mi}}"));
            assertThat(shop.podUids()).doesNotContainAnyElementsOf(oldPods);
            assertThat(shop.members()).isEqualTo(members);

            step("wipe a volume", 6, traffic, () -> wipe(shop.readyPods(EAST).get(1), members));
            assertThat(shop.members()).filteredOn(members::contains).hasSize(5);

            step("move the client", 6, traffic, () -> traffic.moveTo(connect(WEST)));
            step("remove the first datacenter", 3, traffic, this::removeTheEast);
            assertThat(shop.readyPods(WEST)).hasSize(3);
        }
        destroy();
    }

    private void step(String what, int nodes, Traffic traffic, Runnable edit) {
        LOG.info("Step: {}, after {} rounds of traffic", what, traffic.rounds());
        edit.run();
        shop.awaitReady();
        assertThat(shop.members()).hasSize(nodes);
        assertThat(shop.pods()).hasSize(nodes);
        assertThat(shop.claims()).hasSize(nodes);
        traffic.assertUndisturbed();
        visitor.assertAlwaysAdmitted();
    }

    private void renew(String field, String file) {
        String before = Login.of(SCENARIO, "shop-tls").entries().get(file);
        shop.cluster().patch("security: {" + field + ": 1}");
        shop.cluster().awaitReady();
        assertThat(Login.of(SCENARIO, "shop-tls").entries().get(file).equals(before))
                .as("%s is as before", file)
                .isFalse();
    }

    private void datacenters(String list) {
        shop.cluster().patch("datacenters: [" + list + "]");
    }

    private void wipe(Pod pod, List<String> members) {
        new Faults(SCENARIO.client()).loseVolume(pod);
        await("another node has its place").until(shop::members, now -> !members.containsAll(now));
    }

    /** In the wrong order, so that it is refused first. */
    private void removeTheEast() {
        datacenters("{name: dc_west, nodes: 3}");
        assertThat(shop.cluster().awaitReason("DatacenterRemovalRefused").getMessage())
                .contains("keyspace app");
        assertThat(shop.cluster().warnings()).contains("DatacenterRemovalRefused");
        shop.keyspace().patch("replication: {dc_east: null}");
    }

    private void destroy() {
        shop.client().delete();
        shop.keyspace().delete();
        shop.cluster().delete();
        await("the volumes are gone").until(shop::claims, List::isEmpty);
        await("the Secrets are gone")
                .until(() -> SCENARIO.client()
                        .secrets()
                        .inNamespace(SCENARIO.namespace())
                        .list()
                        .getItems()
                        .isEmpty());
    }

    private CqlSession connect(String datacenter) {
        return Application.connect(datacenter, shop.readyPods(datacenter), login);
    }
}
