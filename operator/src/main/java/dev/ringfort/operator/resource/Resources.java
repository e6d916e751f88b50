package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** The CPU and memory of each node, in the shape of a container's resources. A node needs 256Mi to start. */
@SchemaCustomizer(value = SchemaAddition.class, input = """
        {"properties": {"limits": {"properties": {"memory": {"minimum": 268435456,
          "pattern": "^((25[6-9]|26[0-8])([.][0-9]{1,3})?Mi|(269|2[7-9][0-9]|[3-9][0-9]{2}|[1-9][0-9]{3,6})([.][0-9]{1,3})?Mi?|([1-9][0-9]{0,6}([.][0-9]{1,3})?|0[.][3-9][0-9]{0,2})[GT]i?)$"}}}}}
        """)
public record Resources(
        @JsonPropertyDescription(
                "What is reserved for each node. By default the memory limit, and the CPU limit or else 100m.")
        @Nullable
        Amounts requests,

        @JsonPropertyDescription(
                "The most that a node may use; it sizes itself to the memory limit, which is at least 256Mi. By default the memory request or else 1Gi, and no CPU limit.")
        @Nullable
        Amounts limits) {

    static final Resources UNSET = new Resources(null, null);

    /** The patterns make "memory: 1g" or "memory: 512m" an error at once, not a pod that never starts. */
    @SchemaCustomizer(value = SchemaAddition.class, input = """
            {"properties": {
              "cpu": {"minimum": 1, "pattern": "^([0-9]{1,4}([.][0-9]{1,3})?|[0-9]{1,7}m)$"},
              "memory": {"minimum": 1048576, "pattern": "^[0-9]{1,7}([.][0-9]{1,3})?(Mi|Gi|Ti|M|G|T)$"}}}
            """)
    public record Amounts(
            @JsonPropertyDescription("Cores, such as 2 or 500m.") @Nullable
            Quantity cpu,

            @JsonPropertyDescription("Memory, with a unit, such as 4Gi.") @Nullable
            Quantity memory) {
        public static final Amounts UNSET = new Amounts(null, null);
    }
}
