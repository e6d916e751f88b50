package dev.ringfort.operator.manifest;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.ringfort.operator.resource.ClusterSpec;
import dev.ringfort.operator.resource.Datacenter;
import dev.ringfort.operator.resource.NodeConfig;
import dev.ringfort.operator.resource.Placement;
import dev.ringfort.operator.resource.PullSecret;
import dev.ringfort.operator.resource.Resources;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that a user decides about a datacenter's pods.
 *
 * @param options the nodes' own, each by its variable's name without the prefix
 * @param tlsSecret the user's own, if any
 */
public record PodSettings(
        String image,
        Resources resources,
        Placement placement,
        Map<String, String> options,
        Map<String, String> labels,
        Map<String, String> annotations,
        List<PullSecret> pullSecrets,
        @Nullable String tlsSecret) {
    static final String ANNOTATION = "ringfort.dev/settings";

    /** Leaves out what is unset, so that a release which adds a field does not change the fingerprints. */
    private static final ObjectMapper CANONICAL = JsonMapper.builder()
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_EMPTY, JsonInclude.Include.ALWAYS))
            .build();

    public static PodSettings of(ClusterSpec spec, Datacenter datacenter, String image) {
        return new PodSettings(
                image,
                spec.resourcesOf(datacenter),
                spec.placementOf(datacenter),
                options(requireNonNullElse(spec.config(), NodeConfig.UNSET), spec.restore() != null),
                requireNonNullElse(spec.podLabels(), Map.of()),
                requireNonNullElse(spec.podAnnotations(), Map.of()),
                requireNonNullElse(spec.imagePullSecrets(), List.of()),
                spec.securitySettings().tlsSecretName());
    }

    /**
     * Differs when the settings do. Pods restart on this and not on their template, so neither the API server's defaults
     * nor a newer operator's template restart anything.
     */
    public String fingerprint() {
        return Digest.of(CANONICAL.valueToTree(this).toString());
    }

    /** The fingerprint of the settings that a pod, or a pod template, was made from. */
    public static String fingerprintOf(ObjectMeta pod) {
        return pod.getAnnotations().getOrDefault(ANNOTATION, "");
    }

    private static Map<String, String> options(NodeConfig config, boolean restores) {
        Map<String, String> options = new TreeMap<>();
        if (config.logLevel() != null) {
            options.put("LOG_LEVEL", config.logLevel());
        }
        if (config.logFormat() != null) {
            options.put("LOG_FORMAT", config.logFormat());
        }
        if (config.slowQueryMillis() != null) {
            options.put("SLOW_QUERY_MILLIS", config.slowQueryMillis().toString());
        }
        if (config.streamThroughput() != null) {
            options.put("STREAM_THROUGHPUT", config.streamThroughput().toString());
        }
        if (restores) {
            options.put("AWAIT_RESTORE", "true");
        }
        return options;
    }
}
