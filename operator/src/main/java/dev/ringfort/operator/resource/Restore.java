package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;

/** The backup that a new cluster starts from. */
public record Restore(
        @Required
        @Pattern("^[A-Za-z0-9][A-Za-z0-9_.-]{0,252}$")
        @JsonPropertyDescription(
                "The backup's name in the storage, which is that of the Backup that made it. That resource need not exist.")
        String backup,

        @Required @JsonPropertyDescription("Where the backup is.")
        BackupStorage storage) {}
