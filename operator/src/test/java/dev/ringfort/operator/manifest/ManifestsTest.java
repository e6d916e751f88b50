package dev.ringfort.operator.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.ClusterSpec;
import dev.ringfort.operator.resource.Datacenter;
import dev.ringfort.operator.resource.Specs;
import dev.ringfort.operator.resource.Storage;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ManifestsTest {

    @Test
    void byDefaultANodeGetsOneGibibyteAndNoCpuLimit() {
        ResourceRequirements resources = resources("");

        assertThat(resources.getLimits()).isEqualTo(Map.of("memory", new Quantity("1Gi")));
        assertThat(resources.getRequests())
                .isEqualTo(Map.of("memory", new Quantity("1Gi"), "cpu", new Quantity("100m")));
    }

    @Test
    void aMemoryRequestAloneIsAlsoTheLimit() {
        assertThat(resources("resources: {requests: {memory: 8Gi}}").getLimits())
                .isEqualTo(Map.of("memory", new Quantity("8Gi")));
    }

    @Test
    void noDefaultRequestExceedsASmallLimit() {
        ResourceRequirements resources = resources("resources: {limits: {memory: 512Mi, cpu: 50m}}");

        assertThat(resources.getRequests()).isEqualTo(resources.getLimits());
    }

    @Test
    void aDatacenterThatOverridesTheSizeKeepsTheClustersClass() {
        ClusterSpec spec = Specs.cluster(
                        "shop",
                        "datacenters: [{name: dc, nodes: 1, storage: {size: 1Ti}}], storage: {size: 5Gi, storageClassName: ssd}")
                .getSpec();

        assertThat(spec.storageOf(spec.datacenters().getFirst())).isEqualTo(new Storage("1Ti", "ssd"));
    }

    @Test
    void theFingerprintNeverChangesSinceThatWouldRestartEveryPod() {
        assertThat(settings(cluster("resources: {limits: {cpu: 2}}, placement: {nodeSelector: {b: x, a: z}}"))
                        .fingerprint())
                .isEqualTo("8a766d96f8");
    }

    @Test
    void podsAreRestrictedAndVolumesOutliveThem() {
        StatefulSet statefulSet = statefulSet("");
        PodSpec pod = statefulSet.getSpec().getTemplate().getSpec();
        SecurityContext container = pod.getContainers().getFirst().getSecurityContext();

        assertThat(pod.getSecurityContext().getRunAsNonRoot()).isTrue();
        assertThat(pod.getSecurityContext().getSeccompProfile().getType()).isEqualTo("RuntimeDefault");
        assertThat(container.getAllowPrivilegeEscalation()).isFalse();
        assertThat(container.getCapabilities().getDrop()).containsExactly("ALL");
        assertThat(statefulSet
                        .getSpec()
                        .getPersistentVolumeClaimRetentionPolicy()
                        .getWhenDeleted())
                .isEqualTo("Retain");
        assertThat(statefulSet
                        .getSpec()
                        .getPersistentVolumeClaimRetentionPolicy()
                        .getWhenScaled())
                .isEqualTo("Retain");
    }

    private static ResourceRequirements resources(String fields) {
        return statefulSet(fields)
                .getSpec()
                .getTemplate()
                .getSpec()
                .getContainers()
                .getFirst()
                .getResources();
    }

    private static StatefulSet statefulSet(String fields) {
        Cluster cluster = cluster(fields);
        return new Manifests(cluster).statefulSet("dc", 1, settings(cluster), new Storage(null, null));
    }

    private static PodSettings settings(Cluster cluster) {
        Datacenter datacenter = cluster.getSpec().datacenters().getFirst();
        return new PodSettings(
                "node:1",
                cluster.getSpec().resourcesOf(datacenter),
                cluster.getSpec().placementOf(datacenter));
    }

    private static Cluster cluster(String fields) {
        return Specs.cluster("shop", "datacenters: [{name: dc, nodes: 1}], " + fields);
    }
}
