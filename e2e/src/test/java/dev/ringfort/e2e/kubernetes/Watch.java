package dev.ringfort.e2e.kubernetes;

import static dev.ringfort.e2e.kubernetes.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What someone sees who watches a scenario's Cluster {@code shop} with the chart's dashboard and alerts. */
record Watch(Scenario scenario, Chart chart, Prometheus prometheus) implements AutoCloseable {
    /** {@code ringfort_cluster} is a label. */
    private static final Pattern METRIC = Pattern.compile("\\b(ringfort_(?!cluster\\b)|process_|jvm_)\\w+");

    static Watch start(Scenario scenario, Path folder) throws IOException {
        Chart chart = Chart.render();
        return new Watch(scenario, chart, new Prometheus(scenario, chart, folder));
    }

    void awaitScraped(int nodes) {
        await("every node and the operator are scraped").untilAsserted(() -> {
            assertThat(prometheus.query("ringfort_node_info{ringfort_cluster='shop'}"))
                    .hasSize(nodes);
            assertThat(prometheus.query(
                            "ringfort_operator_resource_ready{kind='Cluster', name='shop', namespace='%s'} == 1"
                                    .formatted(scenario.namespace())))
                    .hasSize(1);
        });
    }

    void assertEveryQueryNamesMetricsThatExist() throws IOException, InterruptedException {
        Set<String> named = Stream.of(chart.rules(), chart.dashboard())
                .flatMap(source -> Stream.concat(
                        source.findValuesAsText("expr").stream(), source.findValuesAsText("query").stream()))
                .flatMap(query -> METRIC.matcher(query).results().map(MatchResult::group))
                .collect(Collectors.toSet());

        assertThat(prometheus.query("group by (__name__) ({__name__=~'.+'})"))
                .map(series -> series.get("__name__").asText())
                .containsAll(named);
    }

    /** All but those that show only what is wrong, which must merely be valid. */
    void awaitDataInEveryPanel() {
        for (String written : chart.dashboard().findValuesAsText("expr")) {
            String query = written.replace("$namespace", scenario.namespace())
                    .replace("$cluster", "shop")
                    .replace("$node", "shop-.*")
                    .replace("$__rate_interval", "1m");
            await(query).until(() -> !prometheus.query(query).isEmpty() || query.endsWith("> 0"));
        }
    }

    /** The pending and the firing ones. */
    List<JsonNode> alerts() throws IOException, InterruptedException {
        return prometheus.query("ALERTS");
    }

    /** Gives the alert's labels. */
    List<JsonNode> awaitFiring(String alert) {
        return await(alert + " fires")
                .until(
                        () -> prometheus.query("ALERTS{alertname='%s', alertstate='firing'}".formatted(alert)),
                        firing -> !firing.isEmpty());
    }

    @Override
    public void close() {
        prometheus.close();
    }
}
