package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** One datacenter of a cluster. Its name must also be a valid label value, since its objects carry it. */
@ValidationRule(
        value = "!(self.name in ['class', 'replication_factor'])",
        message =
                "'class' and 'replication_factor' have another meaning in a keyspace's replication; choose another name")
public record Datacenter(
        @Required
        @Size(min = 1, max = 63)
        @Pattern("^[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$")
        @JsonPropertyDescription("The name that CQL and the drivers see. Case matters.")
        String name,

        @Required
        @Min(1)
        @Max(256)
        @JsonPropertyDescription(
                "How many nodes it has. Data moves by itself after a change. It cannot go below a keyspace's replicas here.")
        int nodes,

        @JsonPropertyDescription("Overrides the size or the class of spec.storage for this datacenter.") @Nullable
        Storage storage,

        @JsonPropertyDescription("Replaces spec.resources for this datacenter.") @Nullable
        Resources resources,

        @JsonPropertyDescription("Replaces spec.placement for this datacenter.") @Nullable
        Placement placement,

        @JsonPropertyDescription(
                "Declares it gone for good. Once none of its members is up, they are shut out of the ring for ever and its pods are deleted. Its volumes are kept.")
        @Nullable
        Boolean lost) {

    /** A datacenter that overrides nothing. */
    public static Datacenter of(String name, int nodes) {
        return new Datacenter(name, nodes, null, null, null, null);
    }

    public boolean declaredLost() {
        return Boolean.TRUE.equals(lost);
    }
}
