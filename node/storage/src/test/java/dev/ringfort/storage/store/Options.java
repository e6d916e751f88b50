package dev.ringfort.storage.store;

import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableOptions;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Table options, as CQL would give them. */
final class Options {
    private static final List<String> STRATEGIES = List.of("SizeTiered", "Leveled", "TimeWindow", "Unified");

    private final SortedMap<String, String> values = new TreeMap<>();
    private final SortedMap<String, SortedMap<String, String>> maps = new TreeMap<>();

    /** Each strategy with each codec, in twelve consecutive numbers. */
    static Options numbered(long number) {
        return new Options()
                .strategy(
                        STRATEGIES.get((int) (number % 4)),
                        "timestamp_resolution",
                        "SECONDS",
                        "compaction_window_unit",
                        "MINUTES")
                .compression(List.of("LZ4", "Zstd", "Noop").get((int) (number % 3)), "chunk_length_in_kb", "4");
    }

    Options strategy(String name, String... entries) {
        return map("compaction", name + "CompactionStrategy", entries);
    }

    Options compression(String name, String... entries) {
        return map("compression", name + "Compressor", entries);
    }

    Options with(String option, Object value) {
        values.put(option, value.toString());
        return this;
    }

    /** Of a table with other replicas, which therefore keeps its tombstones. */
    TableSettings replicated() {
        return TableSettings.of(table(), false);
    }

    TableSettings unreplicated() {
        return TableSettings.of(table(), true);
    }

    private Options map(String option, String className, String... entries) {
        SortedMap<String, String> map = new TreeMap<>(Map.of("class", className));
        for (int i = 0; i < entries.length; i += 2) {
            map.put(entries[i], entries[i + 1]);
        }
        maps.put(option, map);
        return this;
    }

    Table table() {
        return new Table(SimulatedStore.TABLE, "ks", "t").withOptions(new TableOptions(values, maps));
    }
}
