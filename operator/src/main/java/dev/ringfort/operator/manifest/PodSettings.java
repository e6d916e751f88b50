package dev.ringfort.operator.manifest;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.ringfort.operator.resource.Placement;
import dev.ringfort.operator.resource.Resources;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Map;

/** All that a user decides about a datacenter's pods. */
public record PodSettings(String image, Resources resources, Placement placement) {
    private static final String ANNOTATION = "ringfort.dev/settings";

    /** Leaves out what is unset, so that a release which adds a field does not change the fingerprints. */
    private static final ObjectMapper CANONICAL = JsonMapper.builder()
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_EMPTY, JsonInclude.Include.ALWAYS))
            .build();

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

    Map<String, String> annotations() {
        return Map.of(ANNOTATION, fingerprint());
    }
}
