package dev.ringfort.core.schema;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.Collections;
import java.util.SortedMap;

/**
 * The options that a table was given, already validated. One that is absent has its default.
 *
 * @param values the options that take one value, such as {@code comment}
 * @param maps the options that take a map, such as {@code compaction}
 */
public record TableOptions(SortedMap<String, String> values, SortedMap<String, SortedMap<String, String>> maps) {
    public static final TableOptions DEFAULTS =
            new TableOptions(Collections.emptySortedMap(), Collections.emptySortedMap());
    public static final int DEFAULT_GC_GRACE_SECONDS = 864_000;
    public static final int DEFAULT_IDEMPOTENCY_WINDOW_SECONDS = 86_400;

    /** The seconds that a write without a TTL lives; zero for ever. */
    public int defaultTtl() {
        return integer("default_time_to_live", 0);
    }

    public int gcGraceSeconds() {
        return integer("gc_grace_seconds", DEFAULT_GC_GRACE_SECONDS);
    }

    public int idempotencyWindowSeconds() {
        return integer("idempotency_window_seconds", DEFAULT_IDEMPOTENCY_WINDOW_SECONDS);
    }

    public double bloomFilterChance() {
        return Double.parseDouble(values.getOrDefault("bloom_filter_fp_chance", "0.01"));
    }

    public OptionMap map(String option) {
        return new OptionMap(maps.getOrDefault(option, Collections.emptySortedMap()));
    }

    private int integer(String option, int otherwise) {
        String value = values.get(option);
        return value == null ? otherwise : Integer.parseInt(value);
    }

    void encode(Encoder out) {
        ByName.encode(out, values, (value, to) -> to.text(value));
        ByName.encode(out, maps, (map, to) -> ByName.encode(to, map, (value, inner) -> inner.text(value)));
    }

    static TableOptions decode(Decoder in) {
        return new TableOptions(
                ByName.decode(in, Decoder::text), ByName.decode(in, from -> ByName.decode(from, Decoder::text)));
    }
}
