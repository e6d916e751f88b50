package dev.ringfort.core.schema;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.type.Type;
import java.util.Collections;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A set of tables that share their replication.
 *
 * @param managedBy the Kubernetes resource that owns the keyspace's replication and existence, if one does
 * @param durableWrites only shown again: every write goes through the commit log
 */
public record Keyspace(
        String name,
        Replication replication,
        @Nullable String managedBy,
        SortedMap<String, Table> tables,
        SortedMap<String, Type.UserDefined> types,
        boolean durableWrites) {
    public Keyspace(String name, Replication replication, @Nullable String managedBy, SortedMap<String, Table> tables) {
        this(name, replication, managedBy, tables, Collections.emptySortedMap(), true);
    }

    public static Keyspace empty(String name, Replication replication) {
        return new Keyspace(name, replication, null, Collections.emptySortedMap());
    }

    public Optional<Table> table(String table) {
        return Optional.ofNullable(tables.get(table));
    }

    public Keyspace withManagedBy(@Nullable String resource) {
        return new Keyspace(name, replication, resource, tables, types, durableWrites);
    }

    public Keyspace withDurableWrites(boolean durable) {
        return new Keyspace(name, replication, managedBy, tables, types, durable);
    }

    public Keyspace with(Table table) {
        return new Keyspace(
                name, replication, managedBy, ByName.with(tables, table.name(), table), types, durableWrites);
    }

    public Keyspace without(String table) {
        return new Keyspace(name, replication, managedBy, ByName.without(tables, table), types, durableWrites);
    }

    public Keyspace withReplication(Replication next) {
        return new Keyspace(name, next, managedBy, tables, types, durableWrites);
    }

    public Keyspace with(Type.UserDefined type) {
        return new Keyspace(name, replication, managedBy, tables, ByName.with(types, type.name(), type), durableWrites);
    }

    public Keyspace withoutType(String type) {
        return new Keyspace(name, replication, managedBy, tables, ByName.without(types, type), durableWrites);
    }

    void encode(Encoder out) {
        replication.encode(out.text(name));
        out.nullable(managedBy, (resource, to) -> to.text(resource));
        ByName.encode(out, tables, Table::encode);
        ByName.encode(out, types, Type::encode);
        out.bool(durableWrites);
    }

    static Keyspace decode(Decoder in) {
        return new Keyspace(
                in.text(),
                Replication.decode(in),
                in.nullable(Decoder::text),
                ByName.decode(in, Table::decode),
                ByName.decode(in, Keyspace::decodeUserType),
                in.bool());
    }

    private static Type.UserDefined decodeUserType(Decoder in) {
        if (Type.decode(in) instanceof Type.UserDefined type) {
            return type;
        }
        throw new MalformedException("a keyspace's type is not a user type");
    }
}
