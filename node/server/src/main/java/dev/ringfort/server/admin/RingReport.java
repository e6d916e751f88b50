package dev.ringfort.server.admin;

import dev.ringfort.admin.MetadataRecovery;
import dev.ringfort.admin.Ring;
import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Generation;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadatalog.Recovered;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Replication;
import io.netty.util.NetUtil;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts the metadata and what gossip has heard together, as the admin API shows them. */
final class RingReport {
    private static final double TOKEN_SPACE = 0x1p64;

    private RingReport() {}

    /** Given a replication, a member's share is the part of the data so replicated of which it holds a copy. */
    static Ring of(
            Cluster cluster,
            Metadata metadata,
            @Nullable Replication replication,
            Function<HostId, Duration> floorAge) {
        Collection<Member> members = metadata.members().values();
        Map<HostId, Double> shares = shares(metadata.readMembers(), replication);
        return new Ring(
                metadata.cluster().value(),
                metadata.clusterName(),
                new Ring.Epoch(metadata.epoch().generation(), metadata.epoch().number()),
                members.stream()
                        .map(member -> describe(
                                cluster, member, shares.getOrDefault(member.id(), 0.0), floorAge.apply(member.id())))
                        .toList(),
                List.of(),
                null);
    }

    static MetadataRecovery after(Recovered recovered, Cluster cluster) {
        Generation generation = recovered.generation();
        Metadata metadata = cluster.metadata();
        return new MetadataRecovery(
                generation.number(),
                new Ring.Epoch(generation.base().generation(), generation.base().number()),
                recovered.source().value(),
                generation.survivors().stream().map(HostId::value).toList(),
                generation.lostVoters().stream().map(HostId::value).toList(),
                metadata.move() != null,
                of(cluster, metadata, null, _ -> Duration.ZERO));
    }

    private static Map<HostId, Double> shares(List<Member> members, @Nullable Replication replication) {
        var ring = dev.ringfort.cluster.ring.Ring.of(
                members.stream().map(Member::asOwner).toList());
        if (replication == null) {
            return members.stream().collect(Collectors.toMap(Member::id, member -> ring.share(member.id())));
        }
        Map<HostId, Double> shares = new HashMap<>();
        List<Token> tokens = ring.tokens();
        double previous = tokens.isEmpty() ? 0 : tokens.getLast().value() - TOKEN_SPACE;
        for (Token token : tokens) {
            double width = (token.value() - previous) / TOKEN_SPACE;
            ring.replicas(token, replication).forEach(owner -> shares.merge(owner.id(), width, Double::sum));
            previous = (double) token.value();
        }
        return shares;
    }

    private static Ring.Member describe(Cluster cluster, Member member, double share, Duration floorAge) {
        Optional<Peer> peer = cluster.peer(member.id());
        return new Ring.Member(
                member.id().value(),
                peer.map(known -> NetUtil.toAddressString(known.address())).orElse(null),
                member.location().datacenter(),
                member.location().rack(),
                Ring.Member.State.valueOf(member.state().name()),
                peer.map(Peer::up).orElse(false),
                cluster.voters().contains(member.id()),
                member.tokens().size(),
                Math.min(1, share),
                peer.map(Peer::diskBytes).orElse(0L),
                floorAge.toSeconds());
    }
}
