package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A backup as the operator last saw it. */
@SchemaCustomizer(value = SchemaAddition.class, input = Condition.LIST_SCHEMA)
public record BackupStatus(
        @JsonPropertyDescription("The metadata.generation that this status answers.")
        long observedGeneration,

        @JsonPropertyDescription("Ready is True once the backup is complete.")
        List<Condition> conditions,

        @JsonPropertyDescription("How much has been uploaded, such as 42%.") @Nullable
        String progress,

        @JsonPropertyDescription("The id of the cluster that a complete backup is of.") @Nullable
        String clusterId,

        @JsonPropertyDescription("When a complete backup began. It has every write that was acknowledged before.")
        @Nullable
        String begun,

        @JsonPropertyDescription("The size of all files of a complete backup.") @Nullable
        Long bytes,

        @JsonPropertyDescription("The size of those that no earlier backup had.") @Nullable
        Long uploadedBytes)
        implements Status {}
