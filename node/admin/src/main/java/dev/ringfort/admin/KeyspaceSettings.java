package dev.ringfort.admin;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a keyspace is replicated, and who decides that.
 *
 * @param replication replicas by datacenter, in the order of the names; a keyspace with SimpleStrategy shows the one
 *     key {@code replication_factor}
 * @param managedBy the name of the Keyspace resource that manages it, if one does
 */
public record KeyspaceSettings(
        Map<String, Integer> replication, @Nullable String managedBy) {

    public KeyspaceSettings {
        Fields.require(replication, "replication");
        replication.forEach((datacenter, replicas) -> Fields.require(replicas, "the replication of " + datacenter));
        replication = Collections.unmodifiableMap(new TreeMap<>(replication));
    }
}
