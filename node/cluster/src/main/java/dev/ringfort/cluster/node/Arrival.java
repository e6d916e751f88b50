package dev.ringfort.cluster.node;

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
import java.util.concurrent.CompletableFuture;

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
                .thenRun(this::refuseAnotherMembersAddress)
                .thenCompose(_ -> membership.join());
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

    private void refuseAnotherMembersAddress() {
        Metadata metadata = membership.metadata();
        if (!addressesAreChosenByHand() || metadata.members().containsKey(membership.self())) {
            return;
        }
        InetAddress address = ports.network().address();
        for (HostId member : metadata.readMembers().stream().map(Member::id).toList()) {
            if (membership
                    .peer(member)
                    .filter(peer -> peer.address().equals(address))
                    .isPresent()) {
                throw new StartupException(
                        "%s is the address of member %s, but %s is not that member's data folder. Check --data, or give a new node an address of its own."
                                .formatted(address.getHostAddress(), member, settings.folder()));
            }
        }
    }
}
