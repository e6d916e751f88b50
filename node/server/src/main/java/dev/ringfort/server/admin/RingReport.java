package dev.ringfort.server.admin;

import dev.ringfort.admin.MetadataRecovery;
import dev.ringfort.admin.Move.Step;
import dev.ringfort.admin.Move.Transfer;
import dev.ringfort.admin.Ring;
import dev.ringfort.cluster.gossip.MoveProgress;
import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Generation;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.Move;
import dev.ringfort.cluster.metadatalog.Recovered;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Replication;
import io.netty.util.NetUtil;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts the metadata and what gossip has heard together, as the admin API shows them. */
record RingReport(Node node, Cluster cluster, Metadata metadata) {
    private static final double TOKEN_SPACE = 0x1p64;

    /** Given a replication, a member's share is the part of the data so replicated of which it holds a copy. */
    Ring ring(@Nullable Replication replication) {
        Map<HostId, Double> shares = shares(metadata.readMembers(), replication);
        return new Ring(
                metadata.cluster().value(),
                metadata.clusterName(),
                new Ring.Epoch(metadata.epoch().generation(), metadata.epoch().number()),
                metadata.members().values().stream()
                        .map(member -> describe(member, shares.getOrDefault(member.id(), 0.0)))
                        .toList(),
                metadata.departed().stream().map(HostId::value).toList(),
                metadata.move() == null ? null : describe(metadata.move()));
    }

    MetadataRecovery after(Recovered recovered) {
        Generation generation = recovered.generation();
        return new MetadataRecovery(
                generation.number(),
                new Ring.Epoch(generation.base().generation(), generation.base().number()),
                recovered.source().value(),
                generation.survivors().stream().map(HostId::value).toList(),
                generation.lostVoters().stream().map(HostId::value).toList(),
                metadata.move() != null,
                ring(null));
    }

    private dev.ringfort.admin.Move describe(Move move) {
        Optional<MoveProgress> progress = node.movement().progress(metadata);
        List<Transfer> transfers = progress.stream()
                .flatMap(known -> known.transfers().stream())
                .map(each -> new Transfer(each.receiver().value(), each.copiedBytes(), each.totalBytes()))
                .toList();
        Step filling = transfers.isEmpty() ? Step.MERGING : Step.COPYING;
        return new dev.ringfort.admin.Move(
                metadata.hasSwitched() ? Step.SWITCHING : filling,
                List.copyOf(move.formerReplication().keySet()),
                transfers,
                progress.map(MoveProgress::obstacle).orElse(null));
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

    private Ring.Member describe(Member member, double share) {
        Optional<Peer> peer = cluster.peer(member.id());
        return new Ring.Member(
                member.id().value(),
                peer.map(known -> NetUtil.toAddressString(known.address())).orElse(null),
                member.location().datacenter(),
                member.location().rack(),
                Ring.Member.State.valueOf(member.state().name()),
                peer.map(Peer::up).orElse(false),
                cluster.voters().contains(member.id()),
                Math.max(
                        member.tokens().size(), metadata.former(member).tokens().size()),
                Math.min(1, share),
                peer.map(Peer::diskBytes).orElse(0L),
                node.convergence().floorAge(member.id()).toSeconds());
    }
}
