package dev.ringfort.e2e.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ringfort.e2e.program.Program;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.stream.Stream;

/** What the chart installs where the Prometheus operator's CRDs are, as Helm renders it. */
record Chart(List<JsonNode> objects) {
    static final String FOLDER = "charts/ringfort-operator";

    static Chart render(String... arguments) {
        var yaml = new KubernetesSerialization();
        return new Chart(Stream.of(template(arguments).run().split("(?m)^---$"))
                .filter(document -> document.contains("apiVersion:"))
                .map(document -> yaml.unmarshal(document, JsonNode.class))
                .toList());
    }

    static Program template(String... arguments) {
        return Program.of("helm", "template", "ringfort-operator", FOLDER, "--namespace", Scenario.OPERATOR_NAMESPACE)
                .with("--api-versions", "monitoring.coreos.com/v1/PodMonitor,monitoring.coreos.com/v1/PrometheusRule")
                .with(arguments);
    }

    List<JsonNode> all(String kind) {
        return objects.stream()
                .filter(object -> object.path("kind").asText().equals(kind))
                .toList();
    }

    /** In the form of Prometheus' rule files. */
    JsonNode rules() {
        return all("PrometheusRule").getFirst().get("spec");
    }

    JsonNode dashboard() {
        String json = all("ConfigMap").getFirst().at("/data/ringfort.json").asText();
        return new KubernetesSerialization().unmarshal(json, JsonNode.class);
    }
}
