package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** The options of the nodes that are the user's to choose. What is left out keeps the node's own default. */
@SchemaCustomizer(value = SchemaAddition.class, input = """
        {"properties": {"streamThroughput": {"minimum": 0, "maximum": 0, "pattern": "^(0|(6[4-9]|[7-9][0-9]|[1-9][0-9]{2,5})Ki|[1-9][0-9]{0,5}(Mi|Gi|M|G))$"}}}
        """)
public record NodeConfig(
        @Pattern("^(error|warn|info|debug|trace)$")
        @JsonPropertyDescription("error, warn, info, debug or trace. The default is info.")
        @Nullable
        String logLevel,

        @Pattern("^(text|json)$") @JsonPropertyDescription("text or json. The default is text.") @Nullable
        String logFormat,

        @Min(0)
        @Max(3_600_000)
        @JsonPropertyDescription(
                "A statement that takes this many milliseconds is logged, without its values; 0 for none. The default is 500.")
        @Nullable
        Integer slowQueryMillis,

        @JsonPropertyDescription(
                "The most that a node sends to new replicas in a second, with a unit, such as 100Mi, and at least 64Ki; 0 for no limit.")
        @Nullable
        Quantity streamThroughput) {

    public static final NodeConfig UNSET = new NodeConfig(null, null, null, null);
}
