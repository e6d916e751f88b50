package dev.ringfort.server.admin;

import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.ring.Ring;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Replication;
import io.netty.util.NetUtil;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts the metadata and what gossip has heard together, as the admin API shows them. */
final class RingReport {
    private static final double TOKEN_SPACE = 0x1p64;

    private RingReport() {}

    /** Given a replication, a member's share is the part of the data so replicated of which it holds a copy. */
    static dev.ringfort.admin.Ring of(Cluster cluster, Metadata metadata, @Nullable Replication replication) {
        Collection<Member> members = metadata.members().values();
        Ring ring = Ring.of(metadata.readMembers().stream().map(Member::asOwner).toList());
        Map<HostId, Double> shares = replication == null ? tokenShares(ring, metadata) : copies(ring, replication);
        return new dev.ringfort.admin.Ring(
                metadata.cluster().value(),
                metadata.clusterName(),
                new dev.ringfort.admin.Ring.Epoch(
                        metadata.epoch().generation(), metadata.epoch().number()),
                members.stream()
                        .map(member -> describe(cluster, member, shares.getOrDefault(member.id(), 0.0)))
                        .toList());
    }

    private static Map<HostId, Double> tokenShares(Ring ring, Metadata metadata) {
        return metadata.readMembers().stream().collect(Collectors.toMap(Member::id, member -> ring.share(member.id())));
    }

    private static Map<HostId, Double> copies(Ring ring, Replication replication) {
        Map<HostId, Double> shares = new HashMap<>();
        List<Token> tokens = ring.tokens();
        for (int i = 0; i < tokens.size(); i++) {
            double previous = i == 0
                    ? tokens.getLast().value() - TOKEN_SPACE
                    : (double) tokens.get(i - 1).value();
            double width = (tokens.get(i).value() - previous) / TOKEN_SPACE;
            ring.replicas(tokens.get(i), replication).forEach(owner -> shares.merge(owner.id(), width, Double::sum));
        }
        return shares;
    }

    private static dev.ringfort.admin.Ring.Member describe(Cluster cluster, Member member, double share) {
        Optional<Peer> peer = cluster.peer(member.id());
        return new dev.ringfort.admin.Ring.Member(
                member.id().value(),
                peer.map(known -> NetUtil.toAddressString(known.address())).orElse(null),
                member.location().datacenter(),
                member.location().rack(),
                dev.ringfort.admin.Ring.Member.State.valueOf(member.state().name()),
                peer.map(Peer::up).orElse(false),
                cluster.voters().contains(member.id()),
                member.tokens().size(),
                Math.min(1, share),
                peer.map(Peer::diskBytes).orElse(0L));
    }
}
