package dev.ringfort.server.cli;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The layout that nodetool's output has. */
final class Columns {
    private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB");

    private Columns() {}

    static String size(long bytes) {
        int power = Math.min(UNITS.size(), (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10);
        return power < 1
                ? bytes + " bytes"
                : String.format(Locale.ROOT, "%.2f %s", bytes / Math.pow(1024, power), UNITS.get(power - 1));
    }

    static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    static List<String> aligned(List<List<String>> rows) {
        String format = IntStream.range(0, rows.getFirst().size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s")
                .collect(Collectors.joining("  "));
        return rows.stream()
                .map(row -> format.formatted(row.toArray()).stripTrailing())
                .toList();
    }
}
