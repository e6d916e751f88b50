package dev.ringfort.e2e.kubernetes;

import static dev.ringfort.e2e.kubernetes.Patience.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ringfort.e2e.program.Program;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A real Prometheus with the chart's rules, which scrapes the pods that the chart's PodMonitors select at its start.
 * This class does the Prometheus operator's part and lists the pods, since Debian's build cannot discover them.
 */
final class Prometheus implements AutoCloseable {
    private static final String ADDRESS = "127.0.153.90:9090";

    private final ObjectMapper json = new ObjectMapper();
    private final HttpClient http = HttpClient.newHttpClient();
    private final Scenario scenario;
    private final Process process;

    Prometheus(Scenario scenario, Chart chart, Path folder) throws IOException {
        this.scenario = scenario;
        Path rules =
                Files.writeString(folder.resolve("rules.json"), chart.rules().toString());
        Path config = folder.resolve("prometheus.json");
        json.writeValue(
                config.toFile(),
                Map.of(
                        "global", Map.of("scrape_interval", "3s", "evaluation_interval", "3s"),
                        "rule_files", List.of(rules.toString()),
                        "scrape_configs",
                                chart.all("PodMonitor").stream().map(this::job).toList()));
        Program.of("promtool", "check", "config", config.toString()).run();
        process = new ProcessBuilder(
                        "prometheus",
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        "--web.listen-address=" + ADDRESS,
                        "--log.level=error")
                .inheritIO()
                .start();
        await("Prometheus is ready")
                .failFast(() -> !process.isAlive())
                .ignoreExceptions()
                .until(() -> get("/-/ready").statusCode() == HttpURLConnection.HTTP_OK);
    }

    /** The labels of each series in the answer. */
    List<JsonNode> query(String expression) throws IOException, InterruptedException {
        HttpResponse<String> answer = get("/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8));
        assertThat(answer.statusCode()).as("%s: %s", expression, answer.body()).isEqualTo(HttpURLConnection.HTTP_OK);
        return json.readTree(answer.body()).at("/data/result").findValues("metric");
    }

    @Override
    public void close() {
        http.close();
        process.destroyForcibly().onExit().join();
    }

    private HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return http.send(
                HttpRequest.newBuilder(URI.create("http://" + ADDRESS + path)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private Map<String, Object> job(JsonNode monitor) {
        JsonNode endpoint = monitor.at("/spec/podMetricsEndpoints/0");
        var selector = json.convertValue(monitor.at("/spec/selector"), LabelSelector.class);
        return Map.of(
                "job_name",
                monitor.at("/metadata/name").asText(),
                "honor_labels",
                endpoint.path("honorLabels").asBoolean(),
                "static_configs",
                scenario.client().pods().inAnyNamespace().withLabelSelector(selector).list().getItems().stream()
                        .filter(pod -> Set.of(scenario.namespace(), Scenario.OPERATOR_NAMESPACE)
                                .contains(pod.getMetadata().getNamespace()))
                        .map(pod -> target(pod, endpoint.get("port").asText()))
                        .toList(),
                "relabel_configs",
                endpoint.path("relabelings")
                        .valueStream()
                        .map(rule -> Map.of(
                                "action",
                                rule.get("action"),
                                "source_labels",
                                rule.get("sourceLabels"),
                                "target_label",
                                rule.get("targetLabel")))
                        .toList());
    }

    private static Map<String, Object> target(Pod pod, String portName) {
        int port = pod.getSpec().getContainers().getFirst().getPorts().stream()
                .filter(each -> each.getName().equals(portName))
                .findFirst()
                .orElseThrow()
                .getContainerPort();
        Map<String, String> labels = new HashMap<>();
        labels.put("namespace", pod.getMetadata().getNamespace());
        labels.put("__meta_kubernetes_pod_name", pod.getMetadata().getName());
        pod.getMetadata()
                .getLabels()
                .forEach((name, value) ->
                        labels.put("__meta_kubernetes_pod_label_" + name.replaceAll("\\W", "_"), value));
        return Map.of("targets", List.of(pod.getStatus().getPodIP() + ":" + port), "labels", labels);
    }
}
