package dev.ringfort.server.monitoring;

import io.prometheus.client.Collector;
import io.prometheus.client.hotspot.BufferPoolsExports;
import io.prometheus.client.hotspot.GarbageCollectorExports;
import io.prometheus.client.hotspot.MemoryPoolsExports;
import io.prometheus.client.hotspot.StandardExports;
import java.util.List;
import java.util.stream.Stream;

/** The usual figures of the process and its JVM. Nothing of JMX is loaded before the first scrape. */
final class JvmMetrics extends Collector {
    @Override
    public List<MetricFamilySamples> collect() {
        return Stream.of(
                        new StandardExports(),
                        new MemoryPoolsExports(),
                        new BufferPoolsExports(),
                        new GarbageCollectorExports())
                .flatMap(collector -> collector.collect().stream())
                .toList();
    }
}
