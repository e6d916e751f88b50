package dev.ringfort.operator.manifest;

import dev.ringfort.admin.Ports;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.Storage;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRuleBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeerBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The objects that a Cluster owns, and that go when it does. Its claims and its Secrets are not among them. */
public record Manifests(Cluster cluster) {
    /** The label of a Kubernetes node that gives its zone. */
    public static final String ZONE = "topology.kubernetes.io/zone";

    /** The Services of the whole cluster. */
    public List<HasMetadata> shared() {
        Map<String, String> labels = Labels.of(names().cluster());
        return List.of(peers(labels), clients(names().clients(), labels, null));
    }

    /** A datacenter's Service and disruption budget. The Service is headless, so a driver dials addresses that the nodes' certificates name. */
    public List<HasMetadata> around(String datacenter) {
        String name = names().datacenter(datacenter);
        Map<String, String> labels = Labels.of(names().cluster(), datacenter);
        return List.of(clients(name, labels, "None"), budget(name, labels));
    }

    /** Parallel, so that no pod waits for another; OnDelete, so that only the planner restarts one. */
    public StatefulSet statefulSet(String datacenter, int replicas, PodSettings settings, Storage storage) {
        Map<String, String> labels = Labels.of(names().cluster(), datacenter);
        return new StatefulSetBuilder()
                .withMetadata(owned(names().datacenter(datacenter), labels))
                .withNewSpec()
                .withReplicas(replicas)
                .withServiceName(names().peers())
                .withPodManagementPolicy("Parallel")
                .withNewUpdateStrategy()
                .withType("OnDelete")
                .endUpdateStrategy()
                .withSelector(selecting(labels))
                .withTemplate(new PodTemplate(cluster, datacenter, settings).build())
                .withVolumeClaimTemplates(claim(labels, storage))
                .withNewPersistentVolumeClaimRetentionPolicy("Retain", "Retain")
                .endSpec()
                .build();
    }

    /** Only the cluster's pods reach the port between nodes, and only they and the operator that of the admin API. */
    public NetworkPolicy policy(String operatorNamespace) {
        Map<String, String> labels = Labels.of(names().cluster());
        NetworkPolicyPeer nodes = new NetworkPolicyPeerBuilder()
                .withPodSelector(selecting(labels))
                .build();
        NetworkPolicyPeer operator = new NetworkPolicyPeerBuilder()
                .withNamespaceSelector(selecting(Map.of("kubernetes.io/metadata.name", operatorNamespace)))
                .withPodSelector(selecting(Map.of("app.kubernetes.io/name", Labels.OPERATOR)))
                .build();
        return new NetworkPolicyBuilder()
                .withMetadata(owned(names().policy(), labels))
                .withNewSpec()
                .withPodSelector(selecting(labels))
                .withPolicyTypes("Ingress")
                .withIngress(
                        open(Ports.CQL),
                        open(Ports.METRICS),
                        open(Ports.INTERNODE, nodes),
                        open(Ports.ADMIN, nodes, operator))
                .endSpec()
                .build();
    }

    public Names names() {
        return new Names(cluster.getMetadata().getName());
    }

    /** Publishes pods that are not ready, since none becomes ready before it has found the others. */
    private Service peers(Map<String, String> labels) {
        return new ServiceBuilder()
                .withMetadata(owned(names().peers(), labels))
                .withNewSpec()
                .withClusterIP("None")
                .withPublishNotReadyAddresses(true)
                .withSelector(labels)
                .withPorts(port("internode", Ports.INTERNODE))
                .endSpec()
                .build();
    }

    private Service clients(String name, Map<String, String> labels, @Nullable String address) {
        return new ServiceBuilder()
                .withMetadata(owned(name, labels))
                .withNewSpec()
                .withClusterIP(address)
                .withSelector(labels)
                .withPorts(port("cql", Ports.CQL))
                .endSpec()
                .build();
    }

    private PodDisruptionBudget budget(String name, Map<String, String> labels) {
        return new PodDisruptionBudgetBuilder()
                .withMetadata(owned(name, labels))
                .withNewSpec()
                .withMaxUnavailable(new IntOrString(1))
                .withUnhealthyPodEvictionPolicy("AlwaysAllow")
                .withSelector(selecting(labels))
                .endSpec()
                .build();
    }

    private static PersistentVolumeClaim claim(Map<String, String> labels, Storage storage) {
        return new PersistentVolumeClaimBuilder()
                .withMetadata(new ObjectMetaBuilder()
                        .withName(Names.VOLUME)
                        .withLabels(labels)
                        .build())
                .withNewSpec()
                .withAccessModes("ReadWriteOnce")
                .withStorageClassName(storage.storageClassName())
                .withNewResources()
                .addToRequests("storage", storage.quantity())
                .endResources()
                .endSpec()
                .build();
    }

    /** To everybody, if nobody is named. */
    private static NetworkPolicyIngressRule open(int port, NetworkPolicyPeer... from) {
        return new NetworkPolicyIngressRuleBuilder()
                .withFrom(from)
                .addNewPort()
                .withProtocol("TCP")
                .withPort(new IntOrString(port))
                .endPort()
                .build();
    }

    private static LabelSelector selecting(Map<String, String> labels) {
        return new LabelSelectorBuilder().withMatchLabels(labels).build();
    }

    private static ServicePort port(String name, int number) {
        return new ServicePortBuilder()
                .withName(name)
                .withPort(number)
                .withTargetPort(new IntOrString(number))
                .build();
    }

    private ObjectMeta owned(String name, Map<String, String> labels) {
        return new ObjectMetaBuilder()
                .withNamespace(cluster.getMetadata().getNamespace())
                .withName(name)
                .withLabels(labels)
                .withOwnerReferences(new OwnerReferenceBuilder()
                        .withApiVersion(cluster.getApiVersion())
                        .withKind(cluster.getKind())
                        .withName(cluster.getMetadata().getName())
                        .withUid(cluster.getMetadata().getUid())
                        .withController(true)
                        .withBlockOwnerDeletion(true)
                        .build())
                .build();
    }
}
