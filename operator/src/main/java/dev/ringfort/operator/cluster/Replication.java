package dev.ringfort.operator.cluster;

import dev.ringfort.admin.Ring;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A keyspace's replicas by datacenter, as the nodes have them.
 *
 * @param hasTables whether it can hold any data
 * @param wanted what the Keyspace resource that manages it asks for; without one, what it has
 * @param filled the replicas that have the data, which are others while it moves to {@code replicas}
 */
record Replication(
        String keyspace,
        boolean hasTables,
        Map<String, Integer> replicas,
        Map<String, Integer> wanted,
        Map<String, Integer> filled) {
    private static final String ANYWHERE = "replication_factor";

    /**
     * The replicas that reads go to, from each member's share of the keyspace. A datacenter's shares add up to its
     * replicas; only with SimpleStrategy is that no whole number.
     */
    static Map<String, Integer> readFrom(Ring shares) {
        Map<String, Double> sums = shares.members().stream()
                .filter(member -> member.share() > 0)
                .collect(Collectors.toMap(Ring.Member::datacenter, Ring.Member::share, Double::sum));
        if (sums.values().stream().anyMatch(sum -> Math.abs(sum - Math.rint(sum)) > 1e-6)) {
            return Map.of(ANYWHERE, (int) Math.round(sums.values().stream().reduce(0.0, Double::sum)));
        }
        return sums.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, sum -> (int) Math.round(sum.getValue())));
    }

    /** The keyspace with only those replicas that can make up for a loss. */
    Replication asFilled() {
        return new Replication(keyspace, hasTables, filled, wanted, filled);
    }

    int in(String datacenter) {
        return replicas.getOrDefault(datacenter, 0);
    }

    int wantedIn(String datacenter) {
        return wanted.getOrDefault(datacenter, 0);
    }

    /** The replicas that SimpleStrategy puts in any datacenter; none with another strategy. */
    int anywhere() {
        return in(ANYWHERE);
    }
}
