package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cluster as the operator last saw it. It is only a report: no decision is read back from it. */
@SchemaCustomizer(value = SchemaAddition.class, input = Condition.LIST_SCHEMA)
public record ClusterStatus(
        @JsonPropertyDescription("The metadata.generation that this status answers.")
        long observedGeneration,

        @JsonPropertyDescription(
                "Ready is True when the whole spec is in effect and every node serves and sees the others.")
        List<Condition> conditions,

        @JsonPropertyDescription("The id that every member of the ring shares.") @Nullable
        String clusterId,

        @JsonPropertyDescription("The Service that leads to any serving node, on port 9042.")
        String service,

        @JsonPropertyDescription("The nodes that serve out of those wanted, such as 5/6.") @Nullable
        String nodes,

        @JsonPropertyDescription("Each datacenter that is wanted or still runs.") @Nullable
        List<DatacenterStatus> datacenters)
        implements Status {

    public record DatacenterStatus(
            @JsonPropertyDescription("The name that CQL sees.")
            String name,

            @JsonPropertyDescription("The Service that leads to its serving nodes, and the name of its StatefulSet.")
            String service,

            @JsonPropertyDescription("How many nodes the spec asks for.")
            int nodes,

            @JsonPropertyDescription("How many nodes serve.")
            int readyNodes) {}
}
