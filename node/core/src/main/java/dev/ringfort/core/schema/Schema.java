package dev.ringfort.core.schema;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Every keyspace that users have made, by name. */
public record Schema(SortedMap<String, Keyspace> keyspaces) {
    public static final Schema EMPTY = new Schema(Collections.emptySortedMap());

    public Optional<Keyspace> keyspace(String name) {
        return Optional.ofNullable(keyspaces.get(name));
    }

    public List<Table> tables() {
        return keyspaces.values().stream()
                .flatMap(keyspace -> keyspace.tables().values().stream())
                .toList();
    }

    public Schema with(Keyspace keyspace) {
        SortedMap<String, Keyspace> next = new TreeMap<>(keyspaces);
        next.put(keyspace.name(), keyspace);
        return new Schema(Collections.unmodifiableSortedMap(next));
    }

    public Schema without(String keyspace) {
        SortedMap<String, Keyspace> next = new TreeMap<>(keyspaces);
        next.remove(keyspace);
        return new Schema(Collections.unmodifiableSortedMap(next));
    }
}
