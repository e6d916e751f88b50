package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** What a user asks of a schedule. */
public record BackupScheduleSpec(
        @Required
        @Size(min = 1, max = 63)
        @Pattern("^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$")
        @JsonPropertyDescription("The name of a Cluster in this namespace.")
        String cluster,

        @Required
        @Size(min = 9, max = 128)
        @JsonPropertyDescription(
                "The five fields of cron, in UTC, such as '0 3 * * *'. The first backup is taken at once, and one that is missed is made up for.")
        String schedule,

        @Required
        @Min(1)
        @Max(1000)
        @JsonPropertyDescription(
                "How many complete backups are kept. Older ones are deleted from the storage, unless they are of another cluster than the newest is.")
        int keep,

        @Required @JsonPropertyDescription("Where the backups go.")
        BackupStorage storage,

        @JsonPropertyDescription("While true, no backup is begun or deleted.") @Nullable
        Boolean suspended) {}
