package dev.ringfort.operator.resource;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.crdv2.generator.v1.SchemaCustomizer;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/**
 * Adds to a generated schema what no annotation can say. It merges at every depth, where the generator's own merge
 * would replace a field's whole schema. Only the generator loads it.
 */
public final class SchemaAddition implements SchemaCustomizer.Customizer {

    @Override
    public JSONSchemaProps apply(JSONSchemaProps schema, String addition, KubernetesSerialization serialization) {
        try {
            JsonNode merged = new ObjectMapper()
                    .readerForUpdating(serialization.convertValue(schema, JsonNode.class))
                    .readValue(addition);
            return serialization.convertValue(merged, JSONSchemaProps.class);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("not JSON: " + addition, e);
        }
    }
}
