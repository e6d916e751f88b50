package dev.ringfort.core.schema;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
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

    default void encode(Encoder out) {
        switch (this) {
            case Simple(int factor) -> out.text("simple").varint(factor);
            case ByDatacenter(var factors) ->
                ByName.encode(out.text("datacenters"), factors, (factor, to) -> to.varint(factor));
        }
    }

    static Replication decode(Decoder in) {
        String strategy = in.text();
        return switch (strategy) {
            case "simple" -> new Simple(in.count());
            case "datacenters" -> new ByDatacenter(ByName.decode(in, Decoder::count));
            default -> throw new MalformedException(strategy + " is not a known replication strategy");
        };
    }
}
