package dev.ringfort.operator.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.ringfort.admin.AdminApi;
import dev.ringfort.admin.Ports;
import dev.ringfort.admin.tls.Credentials;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.Resources;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.ContainerPortBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodAntiAffinity;
import io.fabric8.kubernetes.api.model.PodAntiAffinityBuilder;
import io.fabric8.kubernetes.api.model.PodSecurityContext;
import io.fabric8.kubernetes.api.model.PodSecurityContextBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpecBuilder;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.ProbeBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.SecurityContext;
import io.fabric8.kubernetes.api.model.SecurityContextBuilder;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraintBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The pod of one node. It meets the restricted Pod Security Standard and has no access to the Kubernetes API. */
final class PodTemplate {
    private static final String VOLUME_PATH = "/var/lib/ringfort";
    private static final String SCRATCH = "tmp";
    private static final String CREDENTIALS = "credentials";
    private static final String CREDENTIALS_PATH = "/etc/ringfort/credentials";
    private static final int READABLE_BY_GROUP = 0440;
    private static final long USER = 65532;
    private static final Quantity DEFAULT_CPU = new Quantity("100m");
    private static final Quantity LEAST_MEMORY = new Quantity("256Mi");
    private static final Quantity DEFAULT_MEMORY = new Quantity("1Gi");

    private final Cluster cluster;
    private final String datacenter;
    private final PodSettings settings;
    private final Map<String, String> labels;

    PodTemplate(Cluster cluster, String datacenter, PodSettings settings) {
        this.cluster = cluster;
        this.datacenter = datacenter;
        this.settings = settings;
        this.labels = Labels.of(cluster.getMetadata().getName(), datacenter);
    }

    PodTemplateSpec build() {
        return new PodTemplateSpecBuilder()
                .withMetadata(new ObjectMetaBuilder()
                        .addToLabels(settings.labels())
                        .addToLabels(labels)
                        .addToAnnotations(settings.annotations())
                        .addToAnnotations(PodSettings.ANNOTATION, settings.fingerprint())
                        .build())
                .withSpec(new PodSpecBuilder()
                        .withContainers(container())
                        .withVolumes(
                                new VolumeBuilder()
                                        .withName(SCRATCH)
                                        .withNewEmptyDir()
                                        .endEmptyDir()
                                        .build(),
                                credentials())
                        .withSecurityContext(podSecurity())
                        .withAutomountServiceAccountToken(false)
                        // A Service called "ringfort" would otherwise set variables that look like the node's options.
                        .withEnableServiceLinks(false)
                        .withTerminationGracePeriodSeconds(120L)
                        .withTopologySpreadConstraints(acrossZones())
                        .withImagePullSecrets(settings.pullSecrets().stream()
                                .map(secret -> new LocalObjectReference(secret.name()))
                                .toList())
                        .withAffinity(affinity())
                        .withNodeSelector(settings.placement().nodeSelector())
                        .withTolerations(tolerations())
                        .build())
                .build();
    }

    /** The kubelet keeps it up to date, and the node loads what changes. */
    private Volume credentials() {
        return new VolumeBuilder()
                .withName(CREDENTIALS)
                .withNewSecret()
                .withSecretName(requireNonNullElse(
                        settings.tlsSecret(), new Names(cluster.getMetadata().getName()).tls()))
                .withItems(Credentials.FILES.stream()
                        .map(file -> new KeyToPath(file, null, file))
                        .toList())
                .withDefaultMode(READABLE_BY_GROUP)
                .endSecret()
                .build();
    }

    private Container container() {
        return new ContainerBuilder()
                .withName("ringfort")
                .withImage(settings.image())
                .withCommand("/opt/ringfort/bin/ringfort", "node")
                .withEnv(options())
                .addAllToEnv(settings.options().entrySet().stream()
                        .map(chosen -> option(chosen.getKey(), chosen.getValue()))
                        .toList())
                .withPorts(
                        port("cql", Ports.CQL),
                        port("internode", Ports.INTERNODE),
                        port("admin", Ports.ADMIN),
                        port("metrics", Ports.METRICS))
                .withResources(resources())
                .withVolumeMounts(
                        new VolumeMountBuilder()
                                .withName(Names.VOLUME)
                                .withMountPath(VOLUME_PATH)
                                .build(),
                        new VolumeMountBuilder()
                                .withName(SCRATCH)
                                .withMountPath("/tmp")
                                .build(),
                        new VolumeMountBuilder()
                                .withName(CREDENTIALS)
                                .withMountPath(CREDENTIALS_PATH)
                                .withReadOnly(true)
                                .build())
                .withStartupProbe(probe(AdminApi.LIVE, 2, 900))
                .withLivenessProbe(probe(AdminApi.LIVE, 10, 6))
                .withReadinessProbe(probe(AdminApi.READY, 3, 3))
                .withSecurityContext(containerSecurity())
                .withTerminationMessagePolicy("FallbackToLogsOnError")
                .build();
    }

    private List<EnvVar> options() {
        ObjectMeta owner = cluster.getMetadata();
        return List.of(
                optionFromField("LISTEN", "status.podIP"),
                optionFromField("INSTANCE", "metadata.uid"),
                option("ALSO_LOOPBACK", "true"),
                // Below the volume's root, which may hold lost+found.
                option("DATA", VOLUME_PATH + "/data"),
                option("CREDENTIALS", CREDENTIALS_PATH),
                option("CLUSTER_NAME", owner.getName()),
                option("DATACENTER", datacenter),
                option("SEEDS", new Names(owner.getName()).peers() + "." + owner.getNamespace() + ".svc"),
                option("AWAIT_ENROLLMENT", "true"));
    }

    /** There is always a memory limit, since without one the node would size itself to the whole machine. */
    private ResourceRequirements resources() {
        var requests = requireNonNullElse(settings.resources().requests(), Resources.Amounts.UNSET);
        var limits = requireNonNullElse(settings.resources().limits(), Resources.Amounts.UNSET);
        Quantity memory = requireNonNullElse(
                limits.memory(),
                Collections.max(List.of(LEAST_MEMORY, requireNonNullElse(requests.memory(), DEFAULT_MEMORY))));
        var resources = new ResourceRequirementsBuilder()
                .addToRequests("cpu", requireNonNullElse(requests.cpu(), requireNonNullElse(limits.cpu(), DEFAULT_CPU)))
                .addToRequests("memory", requireNonNullElse(requests.memory(), memory))
                .addToLimits("memory", memory);
        return (limits.cpu() == null ? resources : resources.addToLimits("cpu", limits.cpu())).build();
    }

    /**
     * A preference, not a demand. A demand would keep every pod off machines that have no zone, and would keep a member
     * from returning to its volume once a new, empty zone appears.
     */
    private TopologySpreadConstraint acrossZones() {
        return new TopologySpreadConstraintBuilder()
                .withTopologyKey(Manifests.ZONE)
                .withMaxSkew(1)
                .withWhenUnsatisfiable("ScheduleAnyway")
                .withLabelSelector(
                        new LabelSelectorBuilder().withMatchLabels(labels).build())
                .build();
    }

    private Affinity affinity() {
        var affinity = new AffinityBuilder(settings.placement().affinity());
        return (affinity.hasPodAntiAffinity() ? affinity : affinity.withPodAntiAffinity(onSeparateMachines())).build();
    }

    private PodAntiAffinity onSeparateMachines() {
        return new PodAntiAffinityBuilder()
                .addNewPreferredDuringSchedulingIgnoredDuringExecution()
                .withWeight(100)
                .withNewPodAffinityTerm()
                .withTopologyKey("kubernetes.io/hostname")
                .withLabelSelector(
                        new LabelSelectorBuilder().withMatchLabels(labels).build())
                .endPodAffinityTerm()
                .endPreferredDuringSchedulingIgnoredDuringExecution()
                .build();
    }

    private List<Toleration> tolerations() {
        return Optional.ofNullable(settings.placement().tolerations()).stream()
                .flatMap(List::stream)
                .map(toleration -> new TolerationBuilder()
                        .withKey(toleration.key())
                        .withOperator(toleration.operator())
                        .withValue(toleration.value())
                        .withEffect(toleration.effect())
                        .withTolerationSeconds(toleration.tolerationSeconds())
                        .build())
                .toList();
    }

    private static PodSecurityContext podSecurity() {
        return new PodSecurityContextBuilder()
                .withRunAsNonRoot(true)
                .withRunAsUser(USER)
                .withRunAsGroup(USER)
                .withFsGroup(USER)
                .withFsGroupChangePolicy("OnRootMismatch")
                .withNewSeccompProfile(null, "RuntimeDefault")
                .build();
    }

    private static SecurityContext containerSecurity() {
        return new SecurityContextBuilder()
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .build();
    }

    private static Probe probe(String path, int periodSeconds, int failures) {
        return new ProbeBuilder()
                .withNewHttpGet()
                .withPath(path)
                .withPort(new IntOrString(Ports.METRICS))
                .endHttpGet()
                .withPeriodSeconds(periodSeconds)
                .withTimeoutSeconds(5)
                .withFailureThreshold(failures)
                .build();
    }

    private static ContainerPort port(String name, int number) {
        return new ContainerPortBuilder()
                .withName(name)
                .withContainerPort(number)
                .build();
    }

    private static EnvVar optionFromField(String name, String field) {
        return new EnvVarBuilder()
                .withName("RINGFORT_" + name)
                .withNewValueFrom()
                .withNewFieldRef("v1", field)
                .endValueFrom()
                .build();
    }

    private static EnvVar option(String name, String value) {
        return new EnvVarBuilder().withName("RINGFORT_" + name).withValue(value).build();
    }
}
