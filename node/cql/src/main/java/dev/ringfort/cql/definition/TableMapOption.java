package dev.ringfort.cql.definition;

import dev.ringfort.core.schema.TableOptions;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.syntax.Unsupported;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of a table that take a map. */
public enum TableMapOption {
    CACHING,
    COMPACTION,
    COMPRESSION,
    EXTENSIONS;

    private static final String CLASS = "class";
    private static final String COMPACTION_PACKAGE = "org.apache.cassandra.db.compaction.";
    private static final String COMPRESSION_PACKAGE = "org.apache.cassandra.io.compress.";
    private static final String SIZE_TIERED = "SizeTieredCompactionStrategy";
    private static final String LEVELED = "LeveledCompactionStrategy";
    private static final String TIME_WINDOW = "TimeWindowCompactionStrategy";
    private static final String UNIFIED = "UnifiedCompactionStrategy";

    private static final List<String> EVERY_STRATEGY_TAKES = List.of(
            CLASS,
            "enabled",
            "min_threshold",
            "max_threshold",
            "tombstone_threshold",
            "tombstone_compaction_interval",
            "unchecked_tombstone_compaction",
            "only_purge_repaired_tombstones",
            "provide_overlapping_tombstones",
            "log_all");

    public String cql() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Map<String, String> shown(TableOptions options) {
        SortedMap<String, String> given = options.maps().get(cql());
        return given != null
                ? given
                : check(
                        switch (this) {
                            case CACHING -> Map.of("keys", "ALL");
                            case COMPACTION -> Map.of(CLASS, SIZE_TIERED);
                            case COMPRESSION -> Map.of(CLASS, "LZ4Compressor");
                            case EXTENSIONS -> Map.<String, String>of();
                        });
    }

    /** The table's value for the option, as a map in CQL. */
    public String literal(TableOptions options) {
        return OptionValues.literal(shown(options));
    }

    static boolean isLeveled(TableOptions options) {
        return (COMPACTION_PACKAGE + LEVELED).equals(COMPACTION.shown(options).get(CLASS));
    }

    /** Gives the map with full class names and with the defaults that Cassandra shows. */
    SortedMap<String, String> check(Map<String, String> given) {
        SortedMap<String, String> map = new TreeMap<>(given);
        switch (this) {
            case CACHING -> checkCaching(map);
            case COMPACTION -> checkCompaction(map);
            case COMPRESSION -> checkCompression(map);
            case EXTENSIONS -> {
                if (!map.isEmpty()) {
                    throw Unsupported.feature("table extensions");
                }
            }
        }
        return map;
    }

    private static void checkCaching(SortedMap<String, String> map) {
        OptionValues.requireKeys("caching", map, List.of("keys", "rows_per_partition"));
        map.put(
                "keys",
                OptionValues.matching("caching's 'keys'", map.getOrDefault("keys", "NONE"), "ALL|NONE", "ALL or NONE"));
        map.put(
                "rows_per_partition",
                OptionValues.matching(
                        "caching's 'rows_per_partition'",
                        map.getOrDefault("rows_per_partition", "NONE"),
                        "ALL|NONE|\\d{1,9}",
                        "ALL, NONE or a number"));
    }

    private static void checkCompaction(SortedMap<String, String> map) {
        String strategy = OptionValues.className(
                "compaction", map, COMPACTION_PACKAGE, List.of(SIZE_TIERED, LEVELED, TIME_WINDOW, UNIFIED));
        OptionValues.requireKeys(
                strategy,
                map,
                Stream.concat(EVERY_STRATEGY_TAKES.stream(), keysOf(strategy).stream())
                        .toList());
        map.forEach(TableMapOption::checkCompactionValue);
        map.put(CLASS, COMPACTION_PACKAGE + strategy);
        int least =
                OptionValues.subOption("min_threshold", map.getOrDefault("min_threshold", "4"), 2, Integer.MAX_VALUE);
        int most = OptionValues.subOption(
                "max_threshold", map.getOrDefault("max_threshold", "32"), least, Integer.MAX_VALUE);
        if (!strategy.equals(UNIFIED)) {
            map.put("min_threshold", Integer.toString(least));
            map.put("max_threshold", Integer.toString(most));
        }
    }

    private static List<String> keysOf(String strategy) {
        return switch (strategy) {
            case LEVELED ->
                List.of(
                        "sstable_size_in_mb",
                        "fanout_size",
                        "single_sstable_uplevel",
                        "min_sstable_size",
                        "bucket_low",
                        "bucket_high");
            case TIME_WINDOW ->
                List.of(
                        "compaction_window_unit",
                        "compaction_window_size",
                        "timestamp_resolution",
                        "expired_sstable_check_frequency_seconds",
                        "unsafe_aggressive_sstable_expiration",
                        "min_sstable_size",
                        "bucket_low",
                        "bucket_high");
            case UNIFIED ->
                List.of(
                        "scaling_parameters",
                        "target_sstable_size",
                        "min_sstable_size",
                        "base_shard_count",
                        "sstable_growth",
                        "flush_size_override",
                        "max_sstables_to_compact",
                        "expired_sstable_check_frequency_seconds",
                        "unsafe_aggressive_sstable_expiration",
                        "overlap_inclusion_method",
                        "parallelize_output_shards");
            default -> List.of("min_sstable_size", "bucket_low", "bucket_high");
        };
    }

    private static void checkCompactionValue(String key, String value) {
        switch (key) {
            case "enabled",
                    "unchecked_tombstone_compaction",
                    "only_purge_repaired_tombstones",
                    "log_all",
                    "single_sstable_uplevel",
                    "unsafe_aggressive_sstable_expiration",
                    "parallelize_output_shards" -> OptionValues.matching(key, value, "TRUE|FALSE", "true or false");
            case "sstable_size_in_mb", "fanout_size", "compaction_window_size", "base_shard_count" ->
                OptionValues.subOption(key, value, 1, Integer.MAX_VALUE);
            case "tombstone_compaction_interval",
                    "expired_sstable_check_frequency_seconds",
                    "max_sstables_to_compact" -> OptionValues.subOption(key, value, 0, Integer.MAX_VALUE);
            case "tombstone_threshold", "bucket_low", "bucket_high", "sstable_growth" ->
                OptionValues.matching(key, value, "\\d*\\.?\\d{1,20}(E-?\\d{1,2})?%?", "a number that is not negative");
            case "min_sstable_size", "target_sstable_size", "flush_size_override" ->
                OptionValues.matching(key, value, "\\d+(\\.\\d+)? ?([KMGT]I?)?B?", "a size");
            case "compaction_window_unit" ->
                OptionValues.matching(key, value, "MINUTES|HOURS|DAYS", "MINUTES, HOURS or DAYS");
            case "timestamp_resolution" ->
                OptionValues.matching(
                        key, value, "(MILLI|MICRO|NANO)?SECONDS", "SECONDS, MILLISECONDS, MICROSECONDS or NANOSECONDS");
            case "provide_overlapping_tombstones" ->
                OptionValues.matching(key, value, "NONE|ROW|CELL", "NONE, ROW or CELL");
            case "overlap_inclusion_method" ->
                OptionValues.matching(key, value, "NONE|SINGLE|TRANSITIVE", "NONE, SINGLE or TRANSITIVE");
            case "scaling_parameters" ->
                OptionValues.matching(key, value, "( *(N|[LT+-]?\\d+) *(,|$)){1,64}", "a list such as 'T4, L10'");
            default -> {}
        }
    }

    private static void checkCompression(SortedMap<String, String> map) {
        String enabled = OptionValues.matching(
                "compression's 'enabled'",
                map.getOrDefault("enabled", Boolean.toString(!map.isEmpty())),
                "TRUE|FALSE",
                "true or false");
        map.remove("enabled");
        if (enabled.equals("FALSE")) {
            if (!map.isEmpty()) {
                throw new CqlException.Config("Compression that is not enabled takes no other settings.");
            }
            map.put("enabled", "false");
            return;
        }
        String compressor = OptionValues.className(
                "compression",
                map,
                COMPRESSION_PACKAGE,
                List.of("LZ4Compressor", "ZstdCompressor", "SnappyCompressor", "DeflateCompressor", "NoopCompressor"));
        OptionValues.requireKeys(
                "compression",
                map,
                List.of(
                        CLASS,
                        "chunk_length_in_kb",
                        "min_compress_ratio",
                        "compression_level",
                        "lz4_compressor_type",
                        "lz4_high_compressor_level"));
        map.put(CLASS, COMPRESSION_PACKAGE + compressor);
        int chunk = OptionValues.subOption(
                "chunk_length_in_kb", map.computeIfAbsent("chunk_length_in_kb", _ -> "16"), 1, 1 << 20);
        if (Integer.bitCount(chunk) != 1) {
            throw new CqlException.Config("chunk_length_in_kb must be a power of two, not " + chunk + ".");
        }
        OptionValues.subOption("compression_level", map.getOrDefault("compression_level", "3"), -131_072, 22);
        OptionValues.subOption("lz4_high_compressor_level", map.getOrDefault("lz4_high_compressor_level", "9"), 1, 17);
        OptionValues.matching(
                "lz4_compressor_type", map.getOrDefault("lz4_compressor_type", "fast"), "FAST|HIGH", "fast or high");
        map.computeIfPresent("min_compress_ratio", (_, ratio) -> compressRatio(ratio));
    }

    /** Null for zero, which is the default and is not shown. */
    private static @Nullable String compressRatio(String given) {
        double ratio = Double.parseDouble(OptionValues.matching(
                "min_compress_ratio", given, "0(\\.0+)?|[1-9]\\d{0,5}(\\.\\d+)?", "0, or 1 or more"));
        return ratio == 0 ? null : Double.toString(ratio);
    }
}
