package dev.ringfort.core.schema;

import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/** How many copies of a keyspace there are, and where. */
public sealed interface Replication {
    /** {@code SimpleStrategy}: the next nodes on the ring, whatever their datacenter. */
    record Simple(int factor) implements Replication {}

    /** {@code NetworkTopologyStrategy}: so many in each datacenter, spread over its racks. */
    record ByDatacenter(SortedMap<String, Integer> factors) implements Replication {
        public ByDatacenter {
            factors = Collections.unmodifiableSortedMap(new TreeMap<>(factors));
        }

        public int factorIn(String datacenter) {
            return factors.getOrDefault(datacenter, 0);
        }
    }

    default int total() {
        return switch (this) {
            case Simple(int factor) -> factor;
            case ByDatacenter(var factors) ->
                factors.values().stream().mapToInt(Integer::intValue).sum();
        };
    }
}
