package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The policy for the requests of some roles. The bounds on its lists keep the rule that compares groups within CEL's budget. */
@SchemaCustomizer(value = SchemaAddition.class, input = """
        {"properties": {
          "forbiddenConsistencyLevels": {"x-kubernetes-list-type": "set"},
          "roles": {"x-kubernetes-list-type": "set", "items": {"type": "string", "minLength": 1, "maxLength": 128,
            "pattern": "^[^\\\\p{Cc}\\\\p{Z}]([^\\\\p{Cc}]*[^\\\\p{Cc}\\\\p{Z}])?$"}}}}
        """)
@ValidationRule(
        value = "!has(self.maxStaleness) || duration(self.maxStaleness) <= duration('24h')",
        message = "maxStaleness is at most 24h")
public record WorkloadGroup(
        @Required
        @Size(min = 1, max = 48)
        @Pattern("^[A-Za-z0-9_-]+$")
        @JsonPropertyDescription(
                "The name that CQL sees. Case matters. The group 'default' holds for every role that is in no other.")
        String name,

        @Default("Strong")
        @JsonPropertyDescription(
                "How its roles read unless a request or a connection says otherwise. Strong never uses the results cache. Weak may be answered from a node's cache; WeakAffinitizedByQuery uses the same node's for the same query, and WeakAffinitizedByDatabase for the same keyspace.")
        @Nullable
        QueryConsistency queryConsistency,

        @Default(WorkloadGroup.DEFAULT_STALENESS)
        @Size(max = 10)
        @Pattern("^([0-9]{1,8}(ms|s|m)|[0-9]{1,2}h)$")
        @JsonPropertyDescription(
                "The oldest that the answer to a weak read may be, from 0s to 24h: a whole number with ms, s, m or h, such as 500ms, 30s or 5m.")
        @Nullable
        String maxStaleness,

        @Size(max = 11)
        @JsonPropertyDescription(
                "The consistency levels at which its roles' requests are refused, such as ALL and ANY.")
        @Nullable
        List<Level> forbiddenConsistencyLevels,

        @Size(max = 32)
        @JsonPropertyDescription(
                "Its roles, by the names that CQL sees. They need not exist yet. A role is in one group at most.")
        @Nullable
        List<String> roles) {
    private static final String DEFAULT_STALENESS = "60s";

    public enum QueryConsistency {
        @JsonProperty("Strong")
        STRONG,
        @JsonProperty("Weak")
        WEAK,
        @JsonProperty("WeakAffinitizedByQuery")
        WEAK_AFFINITIZED_BY_QUERY,
        @JsonProperty("WeakAffinitizedByDatabase")
        WEAK_AFFINITIZED_BY_DATABASE;

        /** As the resource and the nodes spell it. */
        public String word() {
            return switch (this) {
                case STRONG -> "Strong";
                case WEAK -> "Weak";
                case WEAK_AFFINITIZED_BY_QUERY -> "WeakAffinitizedByQuery";
                case WEAK_AFFINITIZED_BY_DATABASE -> "WeakAffinitizedByDatabase";
            };
        }
    }

    public enum Level {
        ANY,
        ONE,
        TWO,
        THREE,
        QUORUM,
        ALL,
        LOCAL_QUORUM,
        EACH_QUORUM,
        SERIAL,
        LOCAL_SERIAL,
        LOCAL_ONE
    }

    public Duration staleness() {
        String text = Objects.requireNonNullElse(maxStaleness, DEFAULT_STALENESS);
        return text.endsWith("ms")
                ? Duration.ofMillis(Long.parseLong(text.replace("ms", "")))
                : Duration.parse("PT" + text);
    }
}
