package dev.ringfort.cql.definition;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.schema.TableOptions;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.syntax.Definition;
import dev.ringfort.cql.syntax.Unsupported;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of a table that take one value, each with its type and default in {@code system_schema.tables}. */
public enum TableOption {
    ADDITIONAL_WRITE_POLICY(Scalar.TEXT, "99p"),
    ALLOW_AUTO_SNAPSHOT(Scalar.BOOLEAN, "true"),
    BLOOM_FILTER_FP_CHANCE(Scalar.DOUBLE, "0.01"),
    CDC(Scalar.BOOLEAN, "false"),
    COMMENT(Scalar.TEXT, ""),
    CRC_CHECK_CHANCE(Scalar.DOUBLE, "1.0"),
    DEFAULT_TIME_TO_LIVE(Scalar.INT, "0"),
    GC_GRACE_SECONDS(Scalar.INT, Integer.toString(TableOptions.DEFAULT_GC_GRACE_SECONDS)),
    IDEMPOTENCY_WINDOW_SECONDS(Scalar.INT, Integer.toString(TableOptions.DEFAULT_IDEMPOTENCY_WINDOW_SECONDS)),
    INCREMENTAL_BACKUPS(Scalar.BOOLEAN, "true"),
    MAX_INDEX_INTERVAL(Scalar.INT, "2048"),
    MEMTABLE(Scalar.TEXT, "default"),
    MEMTABLE_FLUSH_PERIOD_IN_MS(Scalar.INT, "0"),
    MIN_INDEX_INTERVAL(Scalar.INT, "128"),
    READ_REPAIR(Scalar.TEXT, "BLOCKING"),
    SPECULATIVE_RETRY(Scalar.TEXT, "99p");

    /** Every node holds the options in memory, and every driver reads them. */
    private static final int LONGEST_OPTIONS = 65_535;

    private static final String THRESHOLD = "\\d+(\\.\\d+)?(P|PERCENTILE|MS)";
    private static final String RETRY_POLICY =
            "ALWAYS|NEVER|NONE|" + THRESHOLD + "|(MIN|MAX)\\(" + THRESHOLD + ", ?" + THRESHOLD + "\\)";

    private final Scalar type;
    private final String byDefault;

    TableOption(Scalar type, String byDefault) {
        this.type = type;
        this.byDefault = byDefault;
    }

    public String cql() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Cassandra's tools know only its own options, so any other has no column, and is described only once it is set. */
    public boolean isCassandras() {
        return this != IDEMPOTENCY_WINDOW_SECONDS;
    }

    /** The table's value for the option, as a value of its column. Cassandra shows some defaults as null. */
    public @Nullable Bytes shown(TableOptions options) {
        String text = text(options.values());
        if ((type == Scalar.BOOLEAN || this == MEMTABLE) && text.equals(byDefault)) {
            return null;
        }
        return switch (type) {
            case BOOLEAN -> Numbers.of(Boolean.parseBoolean(text) ? 1 : 0, 1);
            case INT -> Numbers.ofInt(Integer.parseInt(text));
            case DOUBLE -> Numbers.ofLong(Double.doubleToLongBits(Double.parseDouble(text)));
            default -> Bytes.utf8(text);
        };
    }

    /** The table's value for the option, as a constant in CQL. */
    public String literal(TableOptions options) {
        String text = text(options.values());
        return type == Scalar.TEXT ? OptionValues.literal(text) : text;
    }

    private String text(Map<String, String> given) {
        return given.getOrDefault(cql(), byDefault);
    }

    /** Checks the options of a new table, and gives them in the form in which they are stored and shown. */
    static TableOptions create(Definition.Properties given) {
        TableOptions options = change(TableOptions.DEFAULTS, given);
        if (!TableMapOption.isLeveled(options)) {
            return options;
        }
        SortedMap<String, String> values = new TreeMap<>(options.values());
        values.putIfAbsent(BLOOM_FILTER_FP_CHANCE.cql(), "0.1");
        return new TableOptions(values, options.maps());
    }

    /** Checks the given options, and puts each in the place of the one before. */
    static TableOptions change(TableOptions before, Definition.Properties given) {
        if (given.toString().length() > LONGEST_OPTIONS) {
            throw new CqlException.Config("A table's options may have " + LONGEST_OPTIONS + " characters at most.");
        }
        OptionValues.requireKnown(
                given,
                Stream.of(values()).map(TableOption::cql).toList(),
                Stream.of(TableMapOption.values()).map(TableMapOption::cql).toList());
        SortedMap<String, String> values = new TreeMap<>(before.values());
        given.values()
                .forEach((name, value) ->
                        values.put(name, valueOf(name.toUpperCase(Locale.ROOT)).check(value)));
        if (MIN_INDEX_INTERVAL.number(values) > MAX_INDEX_INTERVAL.number(values)) {
            throw new CqlException.Config("min_index_interval cannot be greater than max_index_interval.");
        }
        SortedMap<String, SortedMap<String, String>> maps = new TreeMap<>(before.maps());
        given.maps()
                .forEach((name, map) -> maps.put(
                        name,
                        TableMapOption.valueOf(name.toUpperCase(Locale.ROOT)).check(map)));
        return new TableOptions(values, maps);
    }

    private int number(Map<String, String> given) {
        return Integer.parseInt(text(given));
    }

    private String check(String value) {
        return switch (this) {
            case COMMENT -> value;
            case ALLOW_AUTO_SNAPSHOT, INCREMENTAL_BACKUPS -> OptionValues.bool(cql(), value);
            case CDC -> {
                if (Boolean.parseBoolean(OptionValues.bool(cql(), value))) {
                    throw Unsupported.feature("change data capture (cdc = true)");
                }
                yield "false";
            }
            case BLOOM_FILTER_FP_CHANCE -> OptionValues.probability(cql(), value, false);
            case CRC_CHECK_CHANCE -> OptionValues.probability(cql(), value, true);
            case DEFAULT_TIME_TO_LIVE -> OptionValues.integer(cql(), value, 0, Limits.TTL);
            case IDEMPOTENCY_WINDOW_SECONDS -> OptionValues.integer(cql(), value, 1, Limits.TTL);
            case GC_GRACE_SECONDS, MEMTABLE_FLUSH_PERIOD_IN_MS ->
                OptionValues.integer(cql(), value, 0, Integer.MAX_VALUE);
            case MIN_INDEX_INTERVAL, MAX_INDEX_INTERVAL -> OptionValues.integer(cql(), value, 1, Integer.MAX_VALUE);
            case MEMTABLE ->
                OptionValues.matching(cql(), value, "DEFAULT|SKIPLIST|TRIE", "default, skiplist or trie")
                        .toLowerCase(Locale.ROOT);
            case READ_REPAIR -> OptionValues.matching(cql(), value, "BLOCKING|NONE", "BLOCKING or NONE");
            case ADDITIONAL_WRITE_POLICY, SPECULATIVE_RETRY ->
                OptionValues.matching(
                                cql(),
                                value,
                                RETRY_POLICY,
                                "ALWAYS, NEVER, a percentile such as 99p, or a time such as 50ms")
                        .replaceAll("P(ERCENTILE)?", "p")
                        .replace("MS", "ms")
                        .replace("NONE", "NEVER");
        };
    }
}
