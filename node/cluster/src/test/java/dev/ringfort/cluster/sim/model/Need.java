package dev.ringfort.cluster.sim.model;

import dev.ringfort.core.schema.Replication;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** So many replicas in all, of which so many are in each named datacenter. */
public record Need(int total, Map<String, Integer> byDatacenter) {
    public static Need anywhere(int replicas) {
        return new Need(replicas, Map.of());
    }

    public static Need within(Map<String, Integer> replicas) {
        return new Need(replicas.values().stream().mapToInt(Integer::intValue).sum(), replicas);
    }

    /** None for SimpleStrategy. */
    public static Map<String, Integer> factors(Replication replication) {
        return replication instanceof Replication.ByDatacenter(var factors) ? factors : Map.of();
    }

    /** R + W > RF, in all or in one datacenter: any replicas that meet this need include one that met the other. */
    public boolean overlaps(Need other, Replication replication) {
        return total + other.total > replication.total()
                || factors(replication).entrySet().stream()
                        .anyMatch(factor -> in(factor.getKey()) + other.in(factor.getKey()) > factor.getValue());
    }

    /** Takes the datacenter of each replica. */
    public boolean isMetBy(List<String> replicas) {
        return replicas.size() >= total
                && byDatacenter.keySet().stream().allMatch(name -> Collections.frequency(replicas, name) >= in(name));
    }

    private int in(String datacenter) {
        return byDatacenter.getOrDefault(datacenter, 0);
    }
}
