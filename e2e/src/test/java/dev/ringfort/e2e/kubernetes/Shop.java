package dev.ringfort.e2e.kubernetes;

import static dev.ringfort.e2e.kubernetes.Patience.await;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.ClientSecurity;
import dev.ringfort.admin.Ports;
import dev.ringfort.admin.Ring;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/** The Cluster {@code shop} and the Keyspace {@code app} of a scenario, and the objects that make them up. */
record Shop(Scenario scenario) {
    private static final String LABEL = "ringfort.dev/cluster";

    Resource cluster() {
        return Resource.cluster(scenario, "shop");
    }

    Resource keyspace() {
        return Resource.keyspace(scenario, "app");
    }

    Resource client() {
        return Resource.role(scenario, "shop-client");
    }

    Login login() {
        client().awaitReady();
        return Login.of(scenario, "shop-client-login");
    }

    static Ring ring(Pod pod, ClientSecurity security) throws AdminException {
        Duration patience = Duration.ofMinutes(1);
        try (var admin = new AdminClient(new AdminClient.Timeouts(patience, patience, patience), security)) {
            return admin.ring(
                    new InetSocketAddress(InetAddress.ofLiteral(pod.getStatus().getPodIP()), Ports.ADMIN));
        }
    }

    void awaitReady() {
        cluster().awaitReady();
        keyspace().awaitReady();
    }

    List<Pod> pods() {
        return scenario.client()
                .pods()
                .inNamespace(scenario.namespace())
                .withLabel(LABEL, "shop")
                .list()
                .getItems();
    }

    List<Pod> readyPods(String datacenter) {
        return pods().stream()
                .filter(pod -> datacenter.equals(pod.getMetadata().getLabels().get("ringfort.dev/datacenter")))
                .filter(Readiness::isPodReady)
                .toList();
    }

    List<String> podUids() {
        return pods().stream().map(pod -> pod.getMetadata().getUid()).toList();
    }

    List<PersistentVolumeClaim> claims() {
        return scenario.client()
                .persistentVolumeClaims()
                .inNamespace(scenario.namespace())
                .withLabel(LABEL, "shop")
                .list()
                .getItems();
    }

    /** The members' host ids, as the status gives them. */
    List<String> members() {
        return cluster().read().at("/status/datacenters").findValuesAsText("hostId");
    }

    void awaitNoPods() {
        await("the pods are gone").until(this::pods, List::isEmpty);
    }
}
