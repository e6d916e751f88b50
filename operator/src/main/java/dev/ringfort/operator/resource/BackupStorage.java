package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** Where backups are kept. */
public record BackupStorage(
        @Required
        @Size(max = 512)
        @Pattern("^s3://[a-z0-9][a-z0-9.-]{1,62}(/[A-Za-z0-9_.=-]+)*/?$")
        @JsonPropertyDescription(
                "The bucket, which must exist, and any prefix: s3://BUCKET/PREFIX. Clusters may share one.")
        String url,

        @Size(max = 256)
        @Pattern("^https?://[^/@\\s]+/?$")
        @JsonPropertyDescription(
                "The address of an S3-compatible server, such as https://s3.example.com. If left out, Amazon S3 is used.")
        @Nullable
        String endpoint,

        @Pattern("^[A-Za-z0-9-]{1,63}$") @JsonPropertyDescription("The bucket's region. Default: us-east-1.") @Nullable
        String region,

        @Required
        @Size(min = 1, max = 253)
        @JsonPropertyDescription(
                "A Secret in this namespace with AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and perhaps AWS_SESSION_TOKEN.")
        String secretName) {}
