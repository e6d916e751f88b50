package dev.ringfort.operator.resource;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a user asks of a cluster. */
@SchemaCustomizer(value = SchemaAddition.class, input = """
        {"properties": {
          "datacenters": {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]},
          "workloadGroups": {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}}}
        """)
@ValidationRule(
        value = "self.datacenters.exists(d, !has(d.lost) || !d.lost)",
        fieldPath = ".datacenters",
        message = "at least one datacenter must not be lost")
@ValidationRule(
        value =
                "(has(self.security) && has(self.security.tlsSecretName) ? self.security.tlsSecretName : '') == (has(oldSelf.security) && has(oldSelf.security.tlsSecretName) ? oldSelf.security.tlsSecretName : '') || (has(oldSelf.paused) && oldSelf.paused && has(self.paused) && self.paused)",
        message =
                "nodes with different certificates could not reach each other; set spec.paused first, and then change spec.security.tlsSecretName")
@ValidationRule(
        value =
                "!has(self.workloadGroups) || self.workloadGroups.all(g, !has(g.roles) || g.roles.all(r, self.workloadGroups.exists_one(h, has(h.roles) && r in h.roles)))",
        fieldPath = ".workloadGroups",
        message = "a role can be in only one workload group")
@ValidationRule(
        value = "!has(self.restore) || has(oldSelf.restore)",
        fieldPath = ".restore",
        message = "only a new Cluster can be restored; create another")
public record ClusterSpec(
        @Required
        @Size(min = 1, max = 32)
        @JsonPropertyDescription(
                "The datacenters of the ring. One can be added at any time, and removed once no keyspace has replicas in it.")
        List<Datacenter> datacenters,

        @Pattern("^\\S+$")
        @Size(max = 512)
        @JsonPropertyDescription(
                "The nodes' image. If left out, a new cluster takes the operator's default and a running one keeps the image that it has. A change restarts the pods one at a time.")
        @Nullable
        String image,

        @JsonPropertyDescription(
                "Each node's volume. It can grow while the nodes serve. Once volumes exist, it cannot shrink or change its class.")
        @Nullable
        Storage storage,

        @JsonPropertyDescription("Each node's CPU and memory. A change restarts the pods one at a time.") @Nullable
        Resources resources,

        @JsonPropertyDescription("Where the pods may run. A change restarts the pods one at a time.") @Nullable
        Placement placement,

        @JsonPropertyDescription("The nodes' own options. A change restarts the pods one at a time.") @Nullable
        NodeConfig config,

        @JsonPropertyDescription(
                "Certificates, the superuser and the NetworkPolicy. TLS and logins are always on, and need nothing here.")
        @Nullable
        Security security,

        @Size(max = 16)
        @JsonPropertyDescription(
                "Policies for the requests of roles, which CQL then cannot change. A group that CQL made is adopted if it is named here, and otherwise left alone. One that is taken out is dropped. A change restarts nothing.")
        @Nullable
        List<WorkloadGroup> workloadGroups,

        @Size(max = 64)
        @JsonPropertyDescription(
                "More labels for the pods; the operator's own cannot be overridden. A change restarts the pods one at a time.")
        @Nullable
        Map<String, String> podLabels,

        @Size(max = 64)
        @JsonPropertyDescription("Annotations for the pods. A change restarts the pods one at a time.")
        @Nullable
        Map<String, String> podAnnotations,

        @Size(max = 16)
        @JsonPropertyDescription(
                "The Secrets with which the image is pulled. A change restarts the pods one at a time.")
        @Nullable
        List<PullSecret> imagePullSecrets,

        @JsonPropertyDescription(
                "The backup that a new cluster starts from, with any number of nodes. Clients are refused until it is restored. That happens once; afterwards it can be taken out, which restarts the pods one at a time.")
        @Nullable
        Restore restore,

        @JsonPropertyDescription(
                "Stops every pod and keeps the volumes. Other edits wait until it is false again, which brings the same ring back.")
        @Nullable
        Boolean paused,

        @Default("Retain")
        @JsonPropertyDescription(
                "What deleting this resource does: Retain keeps the volumes and the cluster's Secrets; Delete deletes them, with all data.")
        @Nullable
        DeletionPolicy deletionPolicy) {

    public boolean asksForPause() {
        return Boolean.TRUE.equals(paused);
    }

    public Security securitySettings() {
        return requireNonNullElse(security, Security.UNSET);
    }

    public Optional<Datacenter> datacenter(String name) {
        return datacenters.stream()
                .filter(datacenter -> datacenter.name().equals(name))
                .findFirst();
    }

    /** The size and the class are each the datacenter's own, or else the cluster's. */
    public Storage storageOf(Datacenter datacenter) {
        return requireNonNullElse(datacenter.storage(), Storage.UNSET).over(requireNonNullElse(storage, Storage.UNSET));
    }

    public Resources resourcesOf(Datacenter datacenter) {
        return requireNonNullElse(datacenter.resources(), requireNonNullElse(resources, Resources.UNSET));
    }

    public Placement placementOf(Datacenter datacenter) {
        return requireNonNullElse(datacenter.placement(), requireNonNullElse(placement, Placement.ANYWHERE));
    }
}
