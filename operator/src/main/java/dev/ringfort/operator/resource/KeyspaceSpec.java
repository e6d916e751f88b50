package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a user asks of a keyspace. */
@ValidationRule(
        value = "self.cluster == oldSelf.cluster",
        fieldPath = ".cluster",
        message = "a keyspace cannot move to another cluster; create another Keyspace")
public record KeyspaceSpec(
        @Required
        @Size(min = 1, max = 63)
        @Pattern("^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$")
        @JsonPropertyDescription(
                "The name of a Cluster in this namespace. It need not exist yet. It cannot be changed.")
        String cluster,

        @Size(min = 1, max = 48)
        @Pattern("^[A-Za-z0-9_]+$")
        @JsonPropertyDescription(
                "The name that CQL sees, if not the resource's own. Case matters. It cannot be changed.")
        @Nullable
        String name,

        @Required
        @Size(min = 1, max = 32)
        @JsonPropertyDescription(
                "How many replicas each datacenter holds. After a change, the Keyspace is Ready once the new replicas have the data. A factor of 2 draws a warning, since a quorum then needs both replicas.")
        Map<String, @Min(1) @Max(256) Integer> replication,

        @Default("Retain")
        @JsonPropertyDescription(
                "What deleting this resource does: Retain leaves the keyspace and its data in the cluster; Delete drops them.")
        DeletionPolicy deletionPolicy) {}
