package dev.ringfort.core.schema;

import java.util.Collections;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A set of tables that share their replication.
 *
 * @param managedBy the Kubernetes resource that owns the keyspace's replication and existence, if one does
 */
public record Keyspace(
        String name, Replication replication, @Nullable String managedBy, SortedMap<String, Table> tables) {
    public static Keyspace empty(String name, Replication replication) {
        return new Keyspace(name, replication, null, Collections.emptySortedMap());
    }

    public Keyspace withManagedBy(@Nullable String resource) {
        return new Keyspace(name, replication, resource, tables);
    }
}
