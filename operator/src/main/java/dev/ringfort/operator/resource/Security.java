package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** What a user may decide about a cluster's certificates, superuser and network. Nothing turns TLS or logins off. */
public record Security(
        @Size(min = 1, max = 253)
        @Pattern("^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$")
        @JsonPropertyDescription(
                "A Secret with ca.crt, tls.crt and tls.key for the nodes, in place of those that the operator makes. Its content can change at any time; this name only while the cluster is paused.")
        @Nullable
        String tlsSecretName,

        @Size(min = 1, max = 253)
        @Pattern("^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$")
        @JsonPropertyDescription(
                "A Secret with the superuser's password, and perhaps its username, in place of a generated one.")
        @Nullable
        String superuserSecretName,

        @Min(0)
        @JsonPropertyDescription(
                "Raise it to have the nodes' certificate and key replaced now. That also happens by itself.")
        @Nullable
        Integer certificateGeneration,

        @Min(0)
        @JsonPropertyDescription(
                "Raise it to have the certificate authority replaced now. The last one stays trusted until the next time.")
        @Nullable
        Integer authorityGeneration,

        @JsonPropertyDescription(
                "Whether the operator writes a NetworkPolicy, which opens CQL and the metrics to all and closes the other ports. The default is true.")
        @Nullable
        Boolean networkPolicy) {
    public static final Security UNSET = new Security(null, null, null, null, null);

    public boolean asksForPolicy() {
        return !Boolean.FALSE.equals(networkPolicy);
    }
}
