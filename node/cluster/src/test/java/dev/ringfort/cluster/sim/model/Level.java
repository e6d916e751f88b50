package dev.ringfort.cluster.sim.model;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.core.schema.Replication;
import java.util.Map;
import java.util.TreeMap;

/** A consistency level, and the datacenter from which it was asked for. */
public record Level(Consistency consistency, String datacenter) {
    /** The fewest replicas that meet it, worked out from the documented meaning of each level. */
    public Need need(Replication replication) {
        int total = replication.total();
        Map<String, Integer> factors = Need.factors(replication);
        boolean anywhere = replication instanceof Replication.Simple;
        return switch (consistency) {
            case ANY -> Need.anywhere(0);
            case ONE -> Need.anywhere(1);
            case TWO -> Need.anywhere(2);
            case THREE -> Need.anywhere(3);
            case QUORUM -> Need.anywhere(total / 2 + 1);
            case ALL -> Need.anywhere(total);
            case LOCAL_ONE -> anywhere ? Need.anywhere(1) : Need.within(Map.of(datacenter, 1));
            case LOCAL_QUORUM ->
                anywhere
                        ? Need.anywhere(total / 2 + 1)
                        : Need.within(Map.of(datacenter, factors.getOrDefault(datacenter, 0) / 2 + 1));
            case EACH_QUORUM -> anywhere ? Need.anywhere(total / 2 + 1) : Need.within(majorities(factors));
        };
    }

    public boolean isLocal() {
        return consistency == Consistency.LOCAL_ONE || consistency == Consistency.LOCAL_QUORUM;
    }

    private static Map<String, Integer> majorities(Map<String, Integer> factors) {
        Map<String, Integer> majorities = new TreeMap<>();
        factors.forEach((name, factor) -> majorities.put(name, factor == 0 ? 0 : factor / 2 + 1));
        return majorities;
    }

    @Override
    public String toString() {
        return consistency + " from " + datacenter;
    }
}
