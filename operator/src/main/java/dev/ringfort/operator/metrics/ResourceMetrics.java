package dev.ringfort.operator.metrics;

import dev.ringfort.operator.resource.Condition;
import dev.ringfort.operator.resource.Status;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.GaugeMetricFamily;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The Ready condition of each resource. Most failures of a reconcile end there, and not in an exception. */
final class ResourceMetrics extends Collector {
    private final Supplier<Stream<HasMetadata>> resources;

    ResourceMetrics(Supplier<Stream<HasMetadata>> resources) {
        this.resources = resources;
    }

    @Override
    public List<MetricFamilySamples> collect() {
        var family = new GaugeMetricFamily(
                "ringfort_operator_resource_ready",
                "1 if the resource is Ready.",
                List.of("kind", "namespace", "name", "reason"));
        resources.get().forEach(resource -> {
            Optional<Condition> ready = conditionOf(resource);
            family.addMetric(
                    List.of(
                            resource.getKind(),
                            resource.getMetadata().getNamespace(),
                            resource.getMetadata().getName(),
                            ready.map(Condition::reason).orElse("Unknown")),
                    ready.filter(condition -> condition.status().equals("True")).isPresent() ? 1 : 0);
        });
        return List.of(family);
    }

    private static Optional<Condition> conditionOf(HasMetadata resource) {
        return resource instanceof CustomResource<?, ?> custom && custom.getStatus() instanceof Status status
                ? status.ready()
                : Optional.empty();
    }
}
