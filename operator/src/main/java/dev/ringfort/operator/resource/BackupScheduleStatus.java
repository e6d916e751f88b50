package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A schedule as the operator last saw it. It is only a report: no decision is read back from it. */
@SchemaCustomizer(value = SchemaAddition.class, input = Condition.LIST_SCHEMA)
public record BackupScheduleStatus(
        @JsonPropertyDescription("The metadata.generation that this status answers.")
        long observedGeneration,

        @JsonPropertyDescription(
                "Ready is True when the last backup that was due is complete, and no more are kept than asked for.")
        List<Condition> conditions,

        @JsonPropertyDescription("The name of the newest complete Backup.") @Nullable
        String latestBackup,

        @JsonPropertyDescription("When the next one is due.") @Nullable
        String next)
        implements Status {}
