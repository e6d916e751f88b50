package dev.ringfort.operator.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.ClusterSpec;
import dev.ringfort.operator.resource.Specs;
import dev.ringfort.operator.resource.Storage;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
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
    void aRequestThatNoNodeCouldStartWithIsNotTheLimit() {
        assertThat(resources("resources: {requests: {memory: 64Mi}}").getLimits())
                .isEqualTo(Map.of("memory", new Quantity("256Mi")));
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
    void aUsersLabelsAndAnnotationsReachThePodsButReplaceNoneOfTheOperators() {
        ObjectMeta pod = statefulSet(
                        "podLabels: {team: a, ringfort.dev/cluster: b}, podAnnotations: {note: c, ringfort.dev/settings: d}")
                .getSpec()
                .getTemplate()
                .getMetadata();

        assertThat(pod.getLabels()).containsEntry("team", "a").containsAllEntriesOf(Labels.of("shop", "dc"));
        assertThat(pod.getAnnotations()).containsEntry("note", "c");
        assertThat(PodSettings.fingerprintOf(pod)).hasSize(Digest.LENGTH);
    }

    @Test
    void configurationAndPullSecretsReachThePods() {
        PodSpec pod = pod(
                "config: {logLevel: debug, logFormat: json, slowQueryMillis: 0, streamThroughput: 0}, imagePullSecrets: [{name: registry}]");

        assertThat(pod.getContainers().getFirst().getEnv())
                .map(variable -> variable.getName() + "=" + variable.getValue())
                .contains(
                        "RINGFORT_LOG_LEVEL=debug",
                        "RINGFORT_LOG_FORMAT=json",
                        "RINGFORT_SLOW_QUERY_MILLIS=0",
                        "RINGFORT_STREAM_THROUGHPUT=0");
        assertThat(pod.getImagePullSecrets()).containsExactly(new LocalObjectReference("registry"));
    }

    @Test
    void podsPreferSeparateMachinesUnlessTheUserHasAnAntiAffinityOfTheirOwn() {
        Affinity nodes =
                pod("placement: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}}}")
                        .getAffinity();
        Affinity apart =
                pod("placement: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack}]}}}")
                        .getAffinity();

        assertThat(nodes.getNodeAffinity().getPreferredDuringSchedulingIgnoredDuringExecution())
                .hasSize(1);
        assertThat(nodes.getPodAntiAffinity()).isEqualTo(pod("").getAffinity().getPodAntiAffinity());
        assertThat(apart.getPodAntiAffinity().getPreferredDuringSchedulingIgnoredDuringExecution())
                .isEmpty();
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
        return pod(fields).getContainers().getFirst().getResources();
    }

    private static PodSpec pod(String fields) {
        return statefulSet(fields).getSpec().getTemplate().getSpec();
    }

    private static StatefulSet statefulSet(String fields) {
        Cluster cluster = cluster(fields);
        return new Manifests(cluster).statefulSet("dc", 1, settings(cluster), new Storage(null, null));
    }

    private static PodSettings settings(Cluster cluster) {
        return PodSettings.of(cluster.getSpec(), cluster.getSpec().datacenters().getFirst(), "node:1");
    }

    private static Cluster cluster(String fields) {
        return Specs.cluster("shop", "datacenters: [{name: dc, nodes: 1}], " + fields);
    }
}
