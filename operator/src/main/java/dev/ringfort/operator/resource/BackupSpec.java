package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** What a user asks of a backup. */
@ValidationRule(
        value = "self.cluster == oldSelf.cluster && self.storage.url == oldSelf.storage.url",
        message = "a backup's cluster and url cannot be changed; create another Backup")
public record BackupSpec(
        @Required
        @Size(min = 1, max = 63)
        @Pattern("^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$")
        @JsonPropertyDescription("The name of a Cluster in this namespace. It cannot be changed.")
        String cluster,

        @Required
        @JsonPropertyDescription(
                "Where the backup goes. Files that an earlier backup has put there are not uploaded again.")
        BackupStorage storage,

        @Default("Retain")
        @JsonPropertyDescription(
                "What deleting this resource does: Retain leaves the backup in its storage; Delete deletes it there, with the files that no other backup needs.")
        @Nullable
        DeletionPolicy deletionPolicy) {}
