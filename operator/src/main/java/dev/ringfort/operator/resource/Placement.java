package dev.ringfort.operator.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Affinity;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which Kubernetes nodes may run a datacenter's pods. The weights are bounded so that they always fit an int. */
@SchemaCustomizer(value = SchemaAddition.class, input = """
        {"properties": {"affinity": {"properties": {
          "nodeAffinity": {"properties": {"preferredDuringSchedulingIgnoredDuringExecution":
            {"items": {"properties": {"weight": {"minimum": 1, "maximum": 100}}}}}},
          "podAffinity": {"properties": {"preferredDuringSchedulingIgnoredDuringExecution":
            {"items": {"properties": {"weight": {"minimum": 1, "maximum": 100}}}}}},
          "podAntiAffinity": {"properties": {"preferredDuringSchedulingIgnoredDuringExecution":
            {"items": {"properties": {"weight": {"minimum": 1, "maximum": 100}}}}}}}}}}
        """)
public record Placement(
        @JsonPropertyDescription("Labels that a Kubernetes node must have, such as its region.") @Nullable
        Map<String, String> nodeSelector,

        @Size(max = 64) @JsonPropertyDescription("Taints that the pods tolerate.") @Nullable
        List<Toleration> tolerations,

        @JsonPropertyDescription(
                "As in a pod's spec. Without a podAntiAffinity, the pods of a datacenter prefer separate machines.")
        @Nullable
        Affinity affinity) {

    static final Placement ANYWHERE = new Placement(null, null, null);

    /** As in a pod's spec. */
    public record Toleration(
            @JsonPropertyDescription("The taint's key. If left out, with the operator Exists, every key.") @Nullable
            String key,

            @Pattern("^(Equal|Exists)$")
            @JsonPropertyDescription("Equal, the default, to match the value too, or Exists.")
            @Nullable
            String operator,

            @JsonPropertyDescription("The taint's value.") @Nullable
            String value,

            @Pattern("^(NoSchedule|PreferNoSchedule|NoExecute)$")
            @JsonPropertyDescription("NoSchedule, PreferNoSchedule or NoExecute. If left out, all of them.")
            @Nullable
            String effect,

            @Min(0)
            @Max(Integer.MAX_VALUE)
            @JsonPropertyDescription("How long a pod stays after a NoExecute taint appears. If left out, for ever.")
            @Nullable
            Long tolerationSeconds) {}
}
