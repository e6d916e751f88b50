package dev.ringfort.core.schema;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.bytes.Murmur3;
import dev.ringfort.core.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set of tables that share their replication.
 *
 * @param managedBy the Kubernetes resource that owns the keyspace's replication and existence, if one does
 * @param durableWrites only shown again: every write goes through the commit log
 * @param journal where the state of its tables' transactions is stored. It comes with the first table and goes with the last
 */
public record Keyspace(
        String name,
        Replication replication,
        @Nullable String managedBy,
        SortedMap<String, Table> tables,
        SortedMap<String, Type.UserDefined> types,
        boolean durableWrites,
        @Nullable TableId journal) {

    /** What administrators see in place of a table's name. No table can have it. */
    public static final String JOURNAL = "(journal)";

    /** What is in the journal has done its work within seconds, or has a TTL. */
    private static final TableOptions JOURNAL_OPTIONS = new TableOptions(
            new TreeMap<>(Map.of("gc_grace_seconds", "30")),
            new TreeMap<>(Map.of(
                    "compaction",
                    new TreeMap<>(
                            Map.of("class", "SizeTieredCompactionStrategy", "tombstone_compaction_interval", "600")))));

    public Keyspace {
        if (tables.isEmpty()) {
            journal = null;
        } else if (journal == null) {
            journal = new TableId(~tables.firstEntry().getValue().id().value());
        }
    }

    public Keyspace(String name, Replication replication, @Nullable String managedBy, SortedMap<String, Table> tables) {
        this(name, replication, managedBy, tables, Collections.emptySortedMap(), true, null);
    }

    public static Keyspace empty(String name, Replication replication) {
        return new Keyspace(name, replication, null, Collections.emptySortedMap());
    }

    public Optional<Table> table(String table) {
        return Optional.ofNullable(tables.get(table));
    }

    public List<Table> viewsOf(String base) {
        return tables.values().stream()
                .filter(table -> table.view() != null && table.view().base().equals(base))
                .toList();
    }

    /** The table gets the id, and its views get ids that follow from it, so that nothing that was written before reaches them. */
    public Keyspace truncating(Table table, TableId unused) {
        Keyspace next = with(table.withId(unused));
        for (Table view : viewsOf(table.name())) {
            var id = new TableId(Murmur3.hash(
                    new Encoder().i64(unused.value()).text(view.name()).toBytes()));
            next = next.with(
                    view.withId(id).withView(requireNonNull(view.view()).asBuilt(true)));
        }
        return next;
    }

    /** The table that has the index. Their names are unique within a keyspace. */
    public Optional<Table> tableWithIndex(String index) {
        return tables.values().stream()
                .filter(table -> table.index(index).isPresent())
                .findFirst();
    }

    /** All that nodes store, repair and move of it: the tables, and the journal as one more. */
    public List<Table> stored() {
        return Stream.concat(
                        tables.values().stream(),
                        Stream.ofNullable(journal).map(id -> new Table(id, name, JOURNAL).withOptions(JOURNAL_OPTIONS)))
                .toList();
    }

    public Keyspace withManagedBy(@Nullable String resource) {
        return new Keyspace(name, replication, resource, tables, types, durableWrites, journal);
    }

    public Keyspace withDurableWrites(boolean durable) {
        return new Keyspace(name, replication, managedBy, tables, types, durable, journal);
    }

    public Keyspace with(Table table) {
        return new Keyspace(
                name, replication, managedBy, ByName.with(tables, table.name(), table), types, durableWrites, journal);
    }

    public Keyspace without(String table) {
        return new Keyspace(name, replication, managedBy, ByName.without(tables, table), types, durableWrites, journal);
    }

    public Keyspace withReplication(Replication next) {
        return new Keyspace(name, next, managedBy, tables, types, durableWrites, journal);
    }

    public Keyspace with(Type.UserDefined type) {
        return new Keyspace(
                name, replication, managedBy, tables, ByName.with(types, type.name(), type), durableWrites, journal);
    }

    public Keyspace withoutType(String type) {
        return new Keyspace(name, replication, managedBy, tables, ByName.without(types, type), durableWrites, journal);
    }

    void encode(Encoder out) {
        replication.encode(out.text(name));
        out.nullable(managedBy, (resource, to) -> to.text(resource));
        ByName.encode(out, tables, Table::encode);
        ByName.encode(out, types, Type::encode);
        out.bool(durableWrites).nullable(journal, TableId::encode);
    }

    static Keyspace decode(Decoder in, int format) {
        return new Keyspace(
                in.text(),
                Replication.decode(in),
                in.nullable(Decoder::text),
                ByName.decode(in, from -> Table.decode(from, format)),
                ByName.decode(in, Keyspace::decodeUserType),
                in.bool(),
                format < 2 ? null : in.nullable(TableId::decode));
    }

    private static Type.UserDefined decodeUserType(Decoder in) {
        if (Type.decode(in) instanceof Type.UserDefined type) {
            return type;
        }
        throw new MalformedException("a keyspace's type is not a user type");
    }
}
