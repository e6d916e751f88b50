package dev.ringfort.admin;

import java.util.List;
import java.util.Map;

/** The keyspaces that hold users' data, by name. */
public record Keyspaces(List<Keyspace> keyspaces) {
    /** Its replication is as in {@link KeyspaceSettings}. */
    public record Keyspace(String name, Map<String, Integer> replication, List<Table> tables) {}

    public record Table(String name, List<Column> partitionKey) {}

    /** Its type is as CQL spells it. */
    public record Column(String name, String type) {}
}
