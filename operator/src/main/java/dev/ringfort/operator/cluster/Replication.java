package dev.ringfort.operator.cluster;

import java.util.Map;

/**
 * A keyspace's replicas by datacenter, as the nodes have them.
 *
 * @param hasTables whether it can hold any data
 * @param wanted what the Keyspace resource that manages it asks for; without one, what it has
 */
record Replication(String keyspace, boolean hasTables, Map<String, Integer> replicas, Map<String, Integer> wanted) {

    int in(String datacenter) {
        return replicas.getOrDefault(datacenter, 0);
    }

    int wantedIn(String datacenter) {
        return wanted.getOrDefault(datacenter, 0);
    }

    /** The replicas that SimpleStrategy puts in any datacenter; none with another strategy. */
    int anywhere() {
        return in("replication_factor");
    }
}
