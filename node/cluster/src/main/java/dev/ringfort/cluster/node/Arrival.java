package dev.ringfort.cluster.node;

import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.identity.Enrollment;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.cluster.messaging.Probe;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Ports;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The way from enrollment, or a restart, to being ready for clients. Only the control loop may touch it. */
record Arrival(Membership membership, Enrollment enrollment, NodeSettings settings, Ports ports) {
    /** How long a start waits to hear who is up and what has changed. Nodes that are gone must not hold it back. */
    private static final Duration LOOK_AROUND = Duration.ofSeconds(3);

    CompletableFuture<Void> run() {
        if (enrollment.action() == Enrollment.Action.FOUND
                && membership.findMetadata().isEmpty()) {
            membership.found(settings.clusterName());
        }
        List<Probe.Found> seeds = new ArrayList<>();
        var lookedAround = new CompletableFuture<Void>();
        Futures.then(membership.start(seeds::add), lookedAround::complete, _ -> lookedAround.complete(null));
        ports.scheduler().controlLoop().schedule(LOOK_AROUND, () -> lookedAround.complete(null));
        return lookedAround
                .thenRun(() -> refuseForeignSeeds(seeds))
                .thenCompose(_ -> membership.awaitMetadata())
                .thenCompose(_ -> {
                    HostId replaces = predecessor().orElse(enrollment.replaces());
                    refuseAnotherMembersAddress(replaces);
                    return membership.movement().join(replaces);
                });
    }

    /** Where an operator enrolls nodes, addresses pass from pod to pod, so they say nothing of a user's mistake. */
    private boolean addressesAreChosenByHand() {
        return !settings.awaitEnrollment();
    }

    private void refuseForeignSeeds(List<Probe.Found> seeds) {
        if (addressesAreChosenByHand()
                && !seeds.isEmpty()
                && seeds.stream().noneMatch(seed -> seed.cluster().equals(enrollment.cluster()))) {
            Probe.Found seed = seeds.getFirst();
            throw new StartupException(
                    "%s is from another cluster: it belongs to cluster %s, but the seed %s to cluster %s. Check --data and --seeds."
                            .formatted(
                                    settings.folder(),
                                    enrollment.cluster(),
                                    seed.address().getHostAddress(),
                                    seed.cluster()));
        }
    }

    /** The member that --replace names. The option counts for nothing once that has gone or this node has tokens. */
    private Optional<HostId> predecessor() {
        String name = settings.replace();
        Metadata metadata = membership.metadata();
        if (name == null
                || metadata.hasTokens(membership.self())
                || metadata.hasDeparted(membership.self())
                || metadata.departed().stream()
                        .anyMatch(id -> id.toString().equals(name)
                                && !metadata.members().containsKey(id))) {
            return Optional.empty();
        }
        List<Member> named = metadata.members().values().stream()
                .filter(member -> !member.id().equals(membership.self()))
                .filter(member -> member.id().toString().equals(name)
                        || addressOf(member.id())
                                .map(InetAddress::getHostAddress)
                                .equals(Optional.of(name)))
                .toList();
        if (named.size() != 1) {
            throw new StartupException(
                    "--replace %s names %d members. Give the host id that `ringfort admin status` shows, or leave the option out to join as a new node."
                            .formatted(name, named.size()));
        }
        Member old = named.getFirst();
        if (membership.peer(old.id()).filter(Peer::up).isPresent()) {
            throw new StartupException(
                    "Member %s is up, and cannot be replaced. Stop it first, or add a node and decommission it."
                            .formatted(old.id()));
        }
        if (!old.location().datacenter().equals(membership.datacenter())) {
            throw new StartupException(
                    "Member %s is in datacenter '%s', not '%s'. Start over with an empty folder and its --datacenter and --rack."
                            .formatted(old.id(), old.location().datacenter(), membership.datacenter()));
        }
        return Optional.of(old.id());
    }

    private void refuseAnotherMembersAddress(@Nullable HostId replaces) {
        Metadata metadata = membership.metadata();
        if (!addressesAreChosenByHand() || metadata.members().containsKey(membership.self())) {
            return;
        }
        InetAddress address = ports.network().address();
        for (HostId member : metadata.readMembers().stream().map(Member::id).toList()) {
            if (!member.equals(replaces)
                    && !metadata.hasDeparted(member)
                    && addressOf(member).equals(Optional.of(address))) {
                throw new StartupException(
                        "%s is the address of member %s, but %s is not that member's data folder. Check --data, or give a new node an address of its own. If that member's data is gone for good, add --replace %s."
                                .formatted(address.getHostAddress(), member, settings.folder(), member));
            }
        }
    }

    private Optional<InetAddress> addressOf(HostId member) {
        return membership.peer(member).map(Peer::address);
    }
}
