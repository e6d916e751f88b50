package dev.ringfort.core.schema;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The immutable maps by name of which a schema is made. */
final class ByName {
    private ByName() {}

    static <V> SortedMap<String, V> with(SortedMap<String, V> map, String name, V value) {
        SortedMap<String, V> next = new TreeMap<>(map);
        next.put(name, value);
        return Collections.unmodifiableSortedMap(next);
    }

    static <V> SortedMap<String, V> without(SortedMap<String, V> map, String name) {
        SortedMap<String, V> next = new TreeMap<>(map);
        next.remove(name);
        return Collections.unmodifiableSortedMap(next);
    }

    static <V> void encode(Encoder out, SortedMap<String, V> map, BiConsumer<V, Encoder> value) {
        out.list(map.entrySet(), (entry, to) -> value.accept(entry.getValue(), to.text(entry.getKey())));
    }

    static <V> SortedMap<String, V> decode(Decoder in, Function<Decoder, V> value) {
        SortedMap<String, V> map = new TreeMap<>();
        for (int left = in.count(); left > 0; left--) {
            map.put(in.text(), value.apply(in));
        }
        return Collections.unmodifiableSortedMap(map);
    }
}
