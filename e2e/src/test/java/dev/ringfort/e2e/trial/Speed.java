package dev.ringfort.e2e.trial;

import dev.ringfort.e2e.load.Workload;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * What was measured of one database.
 *
 * @param p99 in milliseconds, of the mixed workload at a fixed rate; NaN if that was left out
 */
record Speed(Map<Workload, Throughput> throughput, double p99) {
    private static final int LONGEST_BAR = 30;

    record Throughput(double perCpuSecond, double perSecond) {}

    /** A table of this beside Cassandra's, with a bar for each figure. */
    String beside(Speed cassandra) {
        return String.join(
                "\n",
                chart("Requests per CPU second", cassandra, Throughput::perCpuSecond),
                chart("Requests per second", cassandra, Throughput::perSecond));
    }

    private String chart(String title, Speed cassandra, ToDoubleFunction<Throughput> figure) {
        double most = Stream.of(this, cassandra)
                .flatMap(speed -> speed.throughput.values().stream())
                .mapToDouble(figure)
                .max()
                .orElseThrow();
        var chart = new StringBuilder(title).append('\n');
        throughput.forEach((workload, measured) -> {
            double ours = figure.applyAsDouble(measured);
            double theirs = figure.applyAsDouble(cassandra.throughput.get(workload));
            chart.append(bar(workload.name().toLowerCase(Locale.ROOT), "Ringfort", ours, most))
                    .append(String.format(Locale.ROOT, " %.1fx\n", ours / theirs));
            chart.append(bar("", "Cassandra", theirs, most)).append('\n');
        });
        return chart.toString();
    }

    private static String bar(String workload, String database, double figure, double most) {
        return String.format(Locale.ROOT, "  %-6s %-9s %,9.0f %s", workload, database, figure, "#".repeat((int)
                        Math.ceil(LONGEST_BAR * figure / most)));
    }
}
