package dev.ringfort.operator.metrics;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.processing.Controller;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.Counter;
import io.prometheus.client.Gauge;
import io.prometheus.client.Histogram;
import io.prometheus.client.exporter.common.TextFormat;
import io.prometheus.client.hotspot.GarbageCollectorExports;
import io.prometheus.client.hotspot.MemoryPoolsExports;
import io.prometheus.client.hotspot.StandardExports;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Counts and times the reconciles of every controller. Safe on any thread. */
public final class OperatorMetrics implements Metrics {
    public static final String CONTENT_TYPE = TextFormat.CONTENT_TYPE_004;

    private final CollectorRegistry registry = new CollectorRegistry();
    private final Histogram durations = Histogram.build(
                    "ringfort_operator_reconcile_duration_seconds", "Time that a reconcile took.")
            .labelNames("controller")
            .buckets(0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)
            .register(registry);
    private final Counter errors = Counter.build(
                    "ringfort_operator_reconcile_errors_total", "Reconciles that ended in an exception.")
            .labelNames("controller")
            .register(registry);

    /** One for each kind, though a kind may have two. */
    private final Map<Class<?>, Controller<? extends HasMetadata>> controllers = new ConcurrentHashMap<>();

    private volatile boolean watching;

    public OperatorMetrics() {
        Gauge.build("ringfort_operator_up", "Always 1.").register(registry).set(1);
        List.of(
                        new ResourceMetrics(this::resources),
                        new StandardExports(),
                        new MemoryPoolsExports(),
                        new GarbageCollectorExports())
                .forEach(registry::register);
    }

    /** Says that the controllers' caches are filled. */
    public void startListingResources() {
        watching = true;
    }

    @Override
    public void controllerRegistered(Controller<? extends HasMetadata> controller) {
        controllers.putIfAbsent(controller.getConfiguration().getResourceClass(), controller);
        // At zero, so that Prometheus sees the first error as a rise.
        errors.labels(controller.getConfiguration().getName()).inc(0);
    }

    @Override
    public <T> T timeControllerExecution(ControllerExecution<T> execution) throws Exception {
        try (var _ = durations.labels(execution.controllerName()).startTimer()) {
            return execution.execute();
        } catch (Exception failure) {
            errors.labels(execution.controllerName()).inc();
            throw failure;
        }
    }

    /** In the format of {@link #CONTENT_TYPE}. */
    public String text() throws IOException {
        var text = new StringWriter();
        // The library adds the time at which each series began, which nothing reads in this format.
        TextFormat.write004(text, registry.filteredMetricFamilySamples(name -> !name.endsWith("_created")));
        return text.toString();
    }

    private Stream<HasMetadata> resources() {
        return watching
                ? controllers.values().stream()
                        .flatMap(controller -> controller
                                .getEventSourceManager()
                                .getControllerEventSource()
                                .list())
                : Stream.empty();
    }
}
