package dev.ringfort.cluster.movement;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Nothing;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MoveRefusedException;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.core.port.Futures;
import java.time.Duration;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's way out of the cluster. Only the control loop may touch it, unless a method says otherwise. */
final class Leaving {
    /** How much more data a node's disk takes. */
    private static final Verb<Nothing, Long> ROOM =
            new Verb<>(Verb.Code.ROOM, Codec.NOTHING, Codec.COUNT, Duration.ofSeconds(10));

    private static final Logger LOG = LoggerFactory.getLogger(Leaving.class);
    private static final Duration PAUSE = Duration.ofMillis(250);

    private final Site site;
    private final Movement.Ties ties;
    private boolean begun;

    Leaving(Site site, Movement.Ties ties) {
        this.site = site;
        this.ties = ties;
        site.switchboard()
                .handle(ROOM, (_, loop) -> site.store().transfers().spareBytes().whenCompleteAsync((_, _) -> {}, loop));
    }

    /** Completes once the wish to leave is in the metadata. On any thread. */
    CompletableFuture<Boolean> ask(boolean force) {
        return Futures.done()
                .thenComposeAsync(
                        _ -> {
                            Metadata next = MemberSteps.leave(site.metadata(), site.self(), force);
                            return next.equals(site.metadata()) ? Futures.done() : check(next, force);
                        },
                        site.control())
                .thenCompose(_ -> site.log().change(metadata -> MemberSteps.leave(metadata, site.self(), force)));
    }

    /** Called whenever the placement changes. */
    void followPlacement() {
        if (!begun && site.metadata().hasHandedOver(site.self())) {
            begun = true;
            LOG.info("This node has handed its data over. It leaves once it has no vote, hint or batch");
            Futures.then(
                    ties.stopServing().get(),
                    _ -> site.control().execute(this::depart),
                    failure -> LOG.error("This node cannot stop serving", failure));
        }
    }

    private void depart() {
        if (site.metadata().hasHandedOver(site.self())) {
            CompletableFuture<?> tried = ties.areCut().getAsBoolean()
                    ? site.log().change(metadata -> MemberSteps.depart(metadata, site.self()))
                    : Futures.done();
            Futures.forget(tried.whenComplete((_, _) -> site.control().schedule(PAUSE, this::depart)));
        }
    }

    /** While other data moves, nobody can say yet where this node's will go. */
    private CompletableFuture<Void> check(Metadata leaving, boolean force) {
        if (site.metadata().move() != null) {
            throw MoveRefusedException.forNow(
                    "Other data is still moving. Try again when that is done; `ringfort admin netstats` shows how far it is.");
        }
        Placement placement = site.placementOf(leaving);
        Safety.requireUp(placement, site);
        return force
                ? Futures.done()
                : Futures.all(gains(placement).entrySet().stream()
                        .map(gain -> requireRoom(gain.getKey(), gain.getValue()))
                        .toList());
    }

    /** For each newcomer, the bytes that this node has of its new ranges. */
    private SortedMap<HostId, Long> gains(Placement placement) {
        SortedMap<HostId, Long> gains = new TreeMap<>();
        placement
                .tables()
                .forEach((table, map) -> map.moving()
                        .forEach(replicas -> replicas.newcomers()
                                .forEach(owner -> gains.merge(
                                        owner.id(),
                                        site.store()
                                                .estimate(table, replicas.range())
                                                .bytes(),
                                        Long::sum))));
        return gains;
    }

    private CompletableFuture<Void> requireRoom(HostId receiver, long bytes) {
        Supplier<CompletableFuture<Long>> ask =
                () -> site.switchboard().controlMessenger().ask(receiver, ROOM, Nothing.NOTHING);
        // A link that has broken is found out by its next call, and made anew for the one after.
        return ask.get()
                .exceptionallyCompose(_ -> ask.get())
                .exceptionallyCompose(failure ->
                        failedFuture(MoveRefusedException.forNow("Node %s does not say how much room it has: %s"
                                .formatted(site.describe(receiver), CallException.describe(failure)))))
                .thenAccept(spare -> {
                    if (spare < bytes) {
                        throw MoveRefusedException.because(
                                "Node %s would receive %d KiB, but its disk has room for %d KiB. Grow the disks first."
                                        .formatted(site.describe(receiver), bytes >> 10, spare >> 10));
                    }
                });
    }
}
