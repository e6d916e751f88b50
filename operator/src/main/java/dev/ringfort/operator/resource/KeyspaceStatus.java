package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A keyspace as the operator last saw it. It is only a report: no decision is read back from it. */
@SchemaCustomizer(value = SchemaAddition.class, input = Condition.LIST_SCHEMA)
public record KeyspaceStatus(
        @JsonPropertyDescription("The metadata.generation that this status answers.")
        long observedGeneration,

        @JsonPropertyDescription(
                "Ready is True when the keyspace exists as specified, every replica has its data, and this resource manages it. Warning is there while the spec has a replication factor of 2 in any datacenter.")
        List<Condition> conditions,

        @JsonPropertyDescription("The replication that it has or is moving to, such as dc_east:3,dc_west:3.") @Nullable
        String replication,

        @JsonPropertyDescription("How far its data has moved to a new replication, such as 42%.") @Nullable
        String progress)
        implements Status {}
