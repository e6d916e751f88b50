package dev.ringfort.operator.keyspace;

import dev.ringfort.admin.KeyspaceSettings;
import dev.ringfort.admin.Move;
import dev.ringfort.admin.Ring;
import dev.ringfort.operator.resource.ClusterSpec;
import java.net.InetSocketAddress;
import java.util.Optional;

/** What one look found of a Keyspace's cluster, and of the keyspace in it. */
sealed interface Sighting {

    /** There is no such Cluster, or it is being deleted. Its volumes may well be there. */
    record NoCluster() implements Sighting {}

    /**
     * No node serves.
     *
     * @param founded whether one ever did; if not, there is no keyspace
     */
    record NoNode(ClusterSpec cluster, boolean founded) implements Sighting {}

    /**
     * A node of the cluster answered.
     *
     * @param ring as that node saw it after the keyspace was read, so it shows any move to that replication
     * @param managerExists whether the resource that manages the keyspace, if any does, still exists and names it
     */
    record Reached(
            ClusterSpec cluster,
            InetSocketAddress node,
            Ring ring,
            Optional<KeyspaceSettings> keyspace,
            boolean managerExists)
            implements Sighting {

        /** The move that is bringing a keyspace's data to its replicas, if one is. */
        Optional<Move> moveOf(String name) {
            return Optional.ofNullable(ring.move())
                    .filter(move -> move.keyspaces().contains(name));
        }
    }
}
