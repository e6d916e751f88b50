package dev.ringfort.cluster.movement;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MoveRefusedException;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import java.util.List;
import java.util.function.Predicate;

/** What a move must not do. Each check throws a {@link MoveRefusedException} that says what to do instead. */
final class Safety {
    private Safety() {}

    /** For metadata in which some member of the datacenter has just become leaving. */
    static void requireEnoughNodesAfter(Metadata metadata, String datacenter, boolean force) {
        if (staying(metadata, _ -> true) == 0) {
            throw MoveRefusedException.because("The last node of a cluster cannot leave it.");
        }
        for (Keyspace keyspace : metadata.schema().keyspaces().values()) {
            requireSomeReplica(metadata, keyspace);
            if (!force) {
                switch (keyspace.replication()) {
                    case Replication.Simple(int factor) ->
                        requireNodes(keyspace, factor, staying(metadata, _ -> true), "the cluster");
                    case Replication.ByDatacenter spread ->
                        requireNodes(
                                keyspace,
                                spread.factorIn(datacenter),
                                staying(metadata, datacenter::equals),
                                "datacenter " + datacenter);
                }
            }
        }
    }

    /** A node drops what it no longer holds, so this would destroy the keyspace's data. */
    static void requireSomeReplica(Metadata metadata, Keyspace keyspace) {
        Predicate<String> hasReplicas = switch (keyspace.replication()) {
            case Replication.Simple(int factor) -> _ -> factor > 0;
            case Replication.ByDatacenter spread -> datacenter -> spread.factorIn(datacenter) > 0;
        };
        if (!keyspace.tables().isEmpty() && staying(metadata, hasReplicas) == 0) {
            throw MoveRefusedException.because(
                    "No node would hold keyspace %s any more. Replicate it to a datacenter that has nodes, or drop it."
                            .formatted(keyspace.name()));
        }
    }

    /** The same for a move that is under way, whose new replicas may have been lost since it began. */
    static void requireHeirs(Placement placement) {
        List<String> orphaned = placement.keyspacesWith(Replicas::isOnlyInOld);
        if (!orphaned.isEmpty()) {
            throw MoveRefusedException.forNow(
                    "no node would hold %s any more; take back the decommission or the change of replication"
                            .formatted(String.join(", ", orphaned)));
        }
    }

    /** For members that are about to be declared lost. A newcomer that is still filling has no whole copy. */
    static void requireOtherCopies(Placement placement, List<HostId> lost) {
        boolean switched = placement.metadata().hasSwitched();
        List<String> bereft = placement.keyspacesWith(range -> {
            List<Owner> whole = switched ? range.writers() : range.before().nodes();
            return !whole.isEmpty() && whole.stream().map(Owner::id).allMatch(lost::contains);
        });
        if (!bereft.isEmpty()) {
            throw MoveRefusedException.because(
                    "No other node has all of keyspace %s, so some of its rows would be gone for good. Bring the node back, or accept that with --force."
                            .formatted(String.join(", ", bereft)));
        }
    }

    /** The move could not finish, and meanwhile writes would have to meet their level in two placements. */
    static void requireUp(Placement moving, Site site) {
        List<String> down = moving.movingReplicas().stream()
                .filter(id -> !site.isUp(id))
                .map(site::describe)
                .toList();
        if (!down.isEmpty()) {
            throw MoveRefusedException.forNow(
                    "Moving data needs every node that holds or is to hold it, and these are down: %s. Start them, or remove them if they are gone for good."
                            .formatted(String.join(", ", down)));
        }
    }

    private static void requireNodes(Keyspace keyspace, int factor, long nodes, String where) {
        if (nodes < factor) {
            throw MoveRefusedException.because(
                    "Keyspace %s has %d replicas in %s, which would be left with %d nodes. Lower its replication first."
                            .formatted(keyspace.name(), factor, where, nodes));
        }
    }

    private static long staying(Metadata metadata, Predicate<String> datacenter) {
        return metadata.members().values().stream()
                .filter(member -> member.state() == Member.State.NORMAL
                        && datacenter.test(member.location().datacenter()))
                .count();
    }
}
