package dev.ringfort.server.monitoring;

import dev.ringfort.cql.api.Mistake;
import dev.ringfort.server.protocol.ClientStatistics;
import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.CounterMetricFamily;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What CQL clients have asked of a node. */
public final class ClientMetrics extends Collector {
    private final Supplier<ClientStatistics> statistics;
    private final ToLongFunction<Mistake> mistakes;

    public ClientMetrics(Supplier<ClientStatistics> statistics, ToLongFunction<Mistake> mistakes) {
        this.statistics = statistics;
        this.mistakes = mistakes;
    }

    @Override
    public List<MetricFamilySamples> collect() {
        ClientStatistics now = statistics.get();
        return List.of(
                NodeMetrics.gauge("client_connections", "Open connections of CQL clients.", now.connections()),
                NodeMetrics.gauge("client_held_bytes", "Requests in flight and answers not yet sent.", now.heldBytes()),
                byKind("ringfort_client_requests_total", "Messages from clients.", now.requests()),
                byKind("ringfort_client_errors_total", "Errors sent to clients.", now.errors()),
                LatencyMetrics.durations(now.statements()),
                LatencyMetrics.errors(now.statements()),
                NodeMetrics.counter("slow_queries", "Slow statements, whether logged or not.", now.slowQueries()),
                byKind(
                        "ringfort_consistency_mistakes_total",
                        "Requests with a classic mistake in their level or their keyspace's replication.",
                        Stream.of(Mistake.values())
                                .collect(Collectors.toMap(
                                        kind -> kind.name().toLowerCase(Locale.ROOT), mistakes::applyAsLong))));
    }

    private static MetricFamilySamples byKind(String name, String help, Map<String, Long> counts) {
        var family = new CounterMetricFamily(name, help, List.of("kind"));
        counts.forEach((kind, count) -> family.addMetric(List.of(kind), count.doubleValue()));
        return family;
    }
}
