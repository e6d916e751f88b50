package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cluster as the operator last saw it. It is only a report: no decision is read back from it. It holds no figure that
 * changes while the cluster is settled, since each change is a write.
 */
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

        @JsonPropertyDescription("How far the move of data that is under way has come, such as 42%.") @Nullable
        String progress,

        @JsonPropertyDescription("Each datacenter that is wanted or still runs.") @Nullable
        List<DatacenterStatus> datacenters)
        implements Status {

    public record DatacenterStatus(
            @JsonPropertyDescription("The name that CQL sees.")
            String name,

            @JsonPropertyDescription(
                    "The headless Service that lists its serving nodes, and the name of its StatefulSet.")
            String service,

            @JsonPropertyDescription(
                    "What is happening to it: Ready, Growing, Shrinking, Removing, Replacing, Restarting, GrowingVolumes, Degraded, Paused or Lost.")
            @Nullable
            String state,

            @JsonPropertyDescription("How many nodes the spec asks for.")
            int nodes,

            @JsonPropertyDescription("How many nodes serve.")
            int readyNodes,

            @JsonPropertyDescription("How many pods have the settings that the spec asks for.")
            int updatedNodes,

            @JsonPropertyDescription("Each of its pods and members.") @Nullable
            List<MemberStatus> members) {}

    public record MemberStatus(
            @JsonPropertyDescription("The name of its pod.") String pod,

            @JsonPropertyDescription("Its id in the ring, once it has been given a place there.") @Nullable
            String hostId,

            @JsonPropertyDescription("The zone in which it joined.") @Nullable
            String rack,

            @JsonPropertyDescription(
                    "Pending, Waiting, Joining, Serving, Leaving, Left, Down, or Lost if its data is gone or shut out.")
            String state,

            @JsonPropertyDescription(
                    "How much of the data that it is receiving or handing over has moved, such as 42%.")
            @Nullable
            String progress,

            @JsonPropertyDescription("The size that its volume has now.") @Nullable
            String volume) {}
}
