package dev.ringfort.core.schema;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.UnaryOperator;

/** Every keyspace that users have made, by name. */
public record Schema(SortedMap<String, Keyspace> keyspaces) {
    public static final Schema EMPTY = new Schema(Collections.emptySortedMap());

    /** An addition to the stored form raises it, and {@link #decode} goes on reading the earlier ones. Format 1 has no journals, 2 no indexes, and 3 no views. */
    private static final int FORMAT = 4;

    public Optional<Keyspace> keyspace(String name) {
        return Optional.ofNullable(keyspaces.get(name));
    }

    /** Views among them. */
    public List<Table> tables() {
        return keyspaces.values().stream()
                .flatMap(keyspace -> keyspace.tables().values().stream())
                .toList();
    }

    /** See {@link Keyspace#stored}. */
    public List<Table> stored() {
        return keyspaces.values().stream()
                .flatMap(keyspace -> keyspace.stored().stream())
                .toList();
    }

    /** Changes the table that is stored under the id, if there still is one. */
    public Schema changing(TableId id, UnaryOperator<Table> change) {
        return tables().stream()
                .filter(table -> table.id().equals(id))
                .findAny()
                .map(table -> with(keyspace(table.keyspace()).orElseThrow().with(change.apply(table))))
                .orElse(this);
    }

    public Schema with(Keyspace keyspace) {
        return new Schema(ByName.with(keyspaces, keyspace.name(), keyspace));
    }

    public Schema without(String keyspace) {
        return new Schema(ByName.without(keyspaces, keyspace));
    }

    public void encode(Encoder out) {
        ByName.encode(out.varint(FORMAT), keyspaces, Keyspace::encode);
    }

    public static Schema decode(Decoder in) {
        int format = in.count();
        if (format < 1 || format > FORMAT) {
            throw new MalformedException(
                    "the schema has format " + format + ", and this release reads up to format " + FORMAT);
        }
        return new Schema(ByName.decode(in, from -> Keyspace.decode(from, format)));
    }
}
