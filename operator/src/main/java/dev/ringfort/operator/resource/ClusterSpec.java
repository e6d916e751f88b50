package dev.ringfort.operator.resource;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a user asks of a cluster. */
@SchemaCustomizer(value = SchemaAddition.class, input = """
        {"properties": {"datacenters": {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}}}
        """)
public record ClusterSpec(
        @Required
        @Size(min = 1, max = 32)
        @JsonPropertyDescription(
                "The datacenters of the ring. More can be added; one that has members cannot be removed.")
        List<Datacenter> datacenters,

        @Pattern("^\\S+$")
        @Size(max = 512)
        @JsonPropertyDescription(
                "The nodes' image. If left out, a new cluster takes the operator's default and a running one keeps the image that it has. A change restarts the pods one at a time.")
        @Nullable
        String image,

        @JsonPropertyDescription("Each node's volume. It cannot be changed for a datacenter that exists.") @Nullable
        Storage storage,

        @JsonPropertyDescription("Each node's CPU and memory. A change restarts the pods one at a time.") @Nullable
        Resources resources,

        @JsonPropertyDescription("Where the pods may run. A change restarts the pods one at a time.") @Nullable
        Placement placement) {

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
