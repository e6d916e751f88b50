package dev.ringfort.server.monitoring;

import dev.ringfort.server.protocol.Timings;
import dev.ringfort.server.protocol.frame.ErrorCode;
import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import io.prometheus.client.CounterMetricFamily;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Statements by operation and level. A pair has series from its first statement on, so most of them never do. */
final class LatencyMetrics {
    private static final String DURATION = "ringfort_request_duration_seconds";
    private static final List<String> LABELS = List.of("operation", "consistency");

    /** These are shown at zero too, or Prometheus would not see the first ones as a rise. */
    private static final Set<ErrorCode> FAULTS = Set.of(
            ErrorCode.UNAVAILABLE,
            ErrorCode.OVERLOADED,
            ErrorCode.READ_TIMEOUT,
            ErrorCode.WRITE_TIMEOUT,
            ErrorCode.READ_FAILURE,
            ErrorCode.WRITE_FAILURE,
            ErrorCode.SERVER_ERROR);

    private LatencyMetrics() {}

    static MetricFamilySamples durations(List<Timings.Series> all) {
        return new MetricFamilySamples(
                DURATION,
                Collector.Type.HISTOGRAM,
                "Time from reading a statement to having its answer or error.",
                all.stream().flatMap(series -> histogram(series).stream()).toList());
    }

    static MetricFamilySamples errors(List<Timings.Series> all) {
        var family = new CounterMetricFamily(
                "ringfort_request_errors_total", "Statements that failed.", with(LABELS, "kind"));
        all.forEach(series -> series.errors().forEach((code, count) -> {
            if (count > 0 || FAULTS.contains(code)) {
                family.addMetric(with(labelsOf(series), code.name().toLowerCase(Locale.ROOT)), count.doubleValue());
            }
        }));
        return family;
    }

    private static List<Sample> histogram(Timings.Series series) {
        List<String> labels = labelsOf(series);
        List<Sample> samples = new ArrayList<>();
        double count = 0;
        for (int i = 0; i < series.buckets().size(); i++) {
            count += series.buckets().get(i).doubleValue();
            String bound = i < Timings.BOUNDS.size()
                    ? BigDecimal.valueOf(seconds(Timings.BOUNDS.get(i)))
                            .stripTrailingZeros()
                            .toPlainString()
                    : "+Inf";
            samples.add(new Sample(DURATION + "_bucket", with(LABELS, "le"), with(labels, bound), count));
        }
        samples.add(new Sample(DURATION + "_count", LABELS, labels, count));
        samples.add(new Sample(DURATION + "_sum", LABELS, labels, seconds(series.total())));
        return samples;
    }

    private static List<String> labelsOf(Timings.Series series) {
        return List.of(
                series.operation().name().toLowerCase(Locale.ROOT),
                series.level().name());
    }

    private static double seconds(Duration time) {
        return (double) TimeUnit.MICROSECONDS.convert(time) / 1e6;
    }

    private static List<String> with(List<String> labels, String more) {
        return Stream.concat(labels.stream(), Stream.of(more)).toList();
    }
}
