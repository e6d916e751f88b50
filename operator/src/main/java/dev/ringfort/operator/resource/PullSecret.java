package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

/** An entry of {@code imagePullSecrets}, as in a pod's spec. */
public record PullSecret(
        @Required @Size(min = 1, max = 253) @JsonPropertyDescription("The name of a Secret in this namespace.")
        String name) {}
