package dev.ringfort.e2e.trial;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One node's gauges over time. For one thread. */
final class Trend {
    private final Map<Gauge, List<Double>> readings = new EnumMap<>(Gauge.class);

    Trend(Set<Gauge> gauges) {
        gauges.forEach(gauge -> readings.put(gauge, new ArrayList<>()));
    }

    Set<Gauge> gauges() {
        return readings.keySet();
    }

    void sample(Node node) {
        readings.forEach((gauge, values) -> values.add(gauge.read(node)));
    }

    /** A median, since flushes, compactions and restarts make every gauge swing. Thirds count from 0. */
    double medianOfThird(Gauge gauge, int third) {
        List<Double> values = readings.get(gauge);
        int length = values.size() / 3;
        return values.stream()
                .skip((long) third * length)
                .limit(length)
                .sorted()
                .toList()
                .get(length / 2);
    }

    String latest() {
        return readings.entrySet().stream()
                .map(entry -> String.format(
                        Locale.ROOT, "%s %.1f", entry.getKey(), entry.getValue().getLast()))
                .collect(Collectors.joining(", "));
    }
}
