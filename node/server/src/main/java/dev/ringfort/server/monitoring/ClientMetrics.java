package dev.ringfort.server.monitoring;

import dev.ringfort.server.protocol.ClientStatistics;
import io.prometheus.client.Collector;
import io.prometheus.client.CounterMetricFamily;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What CQL clients have asked of a node. */
public final class ClientMetrics extends Collector {
    private final Supplier<ClientStatistics> statistics;

    public ClientMetrics(Supplier<ClientStatistics> statistics) {
        this.statistics = statistics;
    }

    @Override
    public List<MetricFamilySamples> collect() {
        ClientStatistics now = statistics.get();
        return List.of(
                NodeMetrics.gauge("client_connections", "Open connections of CQL clients.", now.connections()),
                NodeMetrics.gauge("client_held_bytes", "Requests in flight and answers not yet sent.", now.heldBytes()),
                byKind("ringfort_client_requests_total", "Messages from clients.", now.requests()),
                byKind("ringfort_client_errors_total", "Errors sent to clients.", now.errors()));
    }

    private static MetricFamilySamples byKind(String name, String help, Map<String, Long> counts) {
        var family = new CounterMetricFamily(name, help, List.of("kind"));
        counts.forEach((kind, count) -> family.addMetric(List.of(kind), count.doubleValue()));
        return family;
    }
}
