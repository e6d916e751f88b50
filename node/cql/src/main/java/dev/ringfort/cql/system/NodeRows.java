package dev.ringfort.cql.system;

import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Token;
import dev.ringfort.cql.api.Session;
import java.net.InetAddress;
import java.util.Comparator;
import java.util.Optional;

/** The rows of {@code system.local}, {@code system.peers} and {@code system.peers_v2}. */
record NodeRows(Cluster cluster, int nativePort, String version, long startedAt) {
    /** The Cassandra whose behaviour drivers are to expect. */
    private static final String RELEASE_VERSION = "5.0.9";

    static final int INTERNODE_PORT = 7000;

    void local(Rows rows) {
        Metadata metadata = cluster.metadata();
        Member self = metadata.members().get(cluster.self());
        Optional<Peer> peer = cluster.peer(cluster.self());
        if (self == null || peer.isEmpty()) {
            return;
        }
        Bytes address = Bytes.wrap(peer.get().address().getAddress());
        rows.add(member(metadata.asRead(self), address, metadata)
                .text("key", "local")
                .text("bootstrapped", metadata.isFullMember(self.id()) ? "COMPLETED" : "IN_PROGRESS")
                .bytes("broadcast_address", address)
                .integer("broadcast_port", INTERNODE_PORT)
                .text("cluster_name", metadata.clusterName())
                .text("cql_version", Session.CQL_VERSION)
                .integer("gossip_generation", (int) startedAt)
                .bytes("listen_address", address)
                .integer("listen_port", INTERNODE_PORT)
                .text("native_protocol_version", "5")
                .text("partitioner", "org.apache.cassandra.dht.Murmur3Partitioner")
                .integer("rpc_port", nativePort)
                .text("ringfort_version", version));
    }

    /** An address that two members are known by goes to the one that is up; one that is this node's goes to neither. */
    void peers(Rows rows) {
        Metadata metadata = cluster.metadata();
        Optional<InetAddress> own = cluster.peer(cluster.self()).map(Peer::address);
        metadata.readMembers().stream()
                .flatMap(member -> cluster.peer(member.id()).stream())
                .filter(peer -> !own.equals(Optional.of(peer.address())))
                .sorted(Comparator.comparing(Peer::up))
                .forEach(peer -> {
                    Bytes address = Bytes.wrap(peer.address().getAddress());
                    rows.add(member(metadata.asRead(metadata.member(peer.id())), address, metadata)
                            .bytes("peer", address)
                            .integer("peer_port", INTERNODE_PORT)
                            .bytes("native_address", address)
                            .integer("native_port", nativePort));
                });
    }

    /** Every member shows this node's schema version: a change is acknowledged only when all that are up have it. */
    private static Rows.Fields member(Member member, Bytes address, Metadata metadata) {
        return new Rows.Fields()
                .text("data_center", member.location().datacenter())
                .text("rack", member.location().rack())
                .uuid("host_id", member.id().value())
                .text("release_version", RELEASE_VERSION)
                .bytes("rpc_address", address)
                .uuid("schema_version", metadata.schemaVersion())
                .set("tokens", member.tokens().stream().map(Token::toString).toList());
    }
}
