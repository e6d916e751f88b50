package dev.ringfort.cluster.coordination;

import dev.ringfort.cluster.placement.Holders;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.schema.Replication;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One condition of a consistency level: so many of these replicas must answer.
 *
 * @param candidates nearest first
 * @param datacenter the one to which the candidates are limited, if any
 */
record Quota(List<Owner> candidates, int required, @Nullable String datacenter) {
    static Quota all(List<Owner> replicas) {
        return new Quota(replicas, replicas.size(), null);
    }

    /** The level's conditions on one set of replicas. As in Cassandra they follow the factor, not the nodes that exist. */
    static List<Quota> of(Consistency level, Holders holders, String here) {
        List<Owner> replicas = holders.nodes();
        Replication replication = holders.replication();
        return switch (level) {
            case ANY, ONE -> List.of(new Quota(replicas, 1, null));
            case TWO -> List.of(new Quota(replicas, 2, null));
            case THREE -> List.of(new Quota(replicas, 3, null));
            case QUORUM -> List.of(new Quota(replicas, majority(replication.total()), null));
            case ALL -> List.of(new Quota(replicas, Math.max(1, replication.total()), null));
            case LOCAL_ONE -> List.of(within(here, replicas, 1));
            case LOCAL_QUORUM -> List.of(within(here, replicas, majority(factorIn(here, replication))));
            case EACH_QUORUM ->
                replication instanceof Replication.ByDatacenter(var factors) && replication.total() > 0
                        ? factors.entrySet().stream()
                                .filter(each -> each.getValue() > 0)
                                .map(each -> within(each.getKey(), replicas, majority(each.getValue())))
                                .toList()
                        : of(Consistency.QUORUM, holders, here);
        };
    }

    /** While a range moves, a write meets its level among the old replicas and among the new separately. */
    static List<Quota> ofWrite(Consistency level, Replicas replicas, String here) {
        List<Quota> quotas = of(level, replicas.before(), here);
        if (replicas.isMoving()) {
            quotas = new ArrayList<>(quotas);
            quotas.addAll(of(level, replicas.after(), here));
        }
        return quotas;
    }

    /** Whether a read must write what it saw to both placements, because a move changes who counts towards its level. */
    static boolean readWritesBack(Consistency level, Replicas replicas, String here) {
        return replicas.isMoving()
                && level != Consistency.ONE
                && level != Consistency.LOCAL_ONE
                && !of(level, replicas.before(), here).equals(of(level, replicas.after(), here));
    }

    private static Quota within(String datacenter, List<Owner> replicas, int required) {
        List<Owner> there = new ArrayList<>(replicas.size());
        for (Owner replica : replicas) {
            if (replica.location().datacenter().equals(datacenter)) {
                there.add(replica);
            }
        }
        return new Quota(there, required, datacenter);
    }

    private static int factorIn(String datacenter, Replication replication) {
        return switch (replication) {
            case Replication.Simple(int factor) -> factor;
            case Replication.ByDatacenter byDatacenter -> byDatacenter.factorIn(datacenter);
        };
    }

    private static int majority(int factor) {
        return factor / 2 + 1;
    }
}
