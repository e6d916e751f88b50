package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;

/** A condition in the form that {@code kubectl wait} and other tools expect. */
public record Condition(
        @Required @JsonPropertyDescription("What the condition is about: Ready, or on a Keyspace also Warning.")
        String type,

        @Required @JsonPropertyDescription("True or False.") String status,

        @JsonPropertyDescription("The most pressing cause, in one word.")
        String reason,

        @JsonPropertyDescription("Every cause, and what to do about it.")
        String message,

        @JsonPropertyDescription("The metadata.generation that this condition judges.")
        long observedGeneration,

        @JsonPropertyDescription("When status last changed.")
        String lastTransitionTime) {

    public static final String READY = "Ready";
    public static final String WARNING = "Warning";

    static final String READY_PATH = ".status.conditions[?(@.type==\"Ready\")]";
    static final String LIST_SCHEMA = """
            {"properties": {"conditions": {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"]}}}
            """;
}
