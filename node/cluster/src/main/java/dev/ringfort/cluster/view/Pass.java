package dev.ringfort.cluster.view;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.placement.ReplicaMap;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.port.Futures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has stretches of one view gone through, each by one of its replicas. Every node takes one page at a time, and rests after it.
 * Only the messenger's loop may touch it.
 */
final class Pass {
    private static final Logger LOG = LoggerFactory.getLogger(Pass.class);

    /** A page that waited for a timeout is no reason to rest for minutes. */
    private static final long LONGEST_REST_NANOS = Duration.ofSeconds(5).toNanos();

    private final Steward.Site site;
    private final IntSupplier restsPerWork;
    private final List<Stretch> left = new ArrayList<>();
    private boolean mendedAny;

    Pass(Steward.Site site, IntSupplier restsPerWork) {
        this.site = site;
        this.restsPerWork = restsPerWork;
    }

    /** What a failure kept it from. */
    List<Stretch> left() {
        return left;
    }

    boolean hasMended() {
        return mendedAny;
    }

    /** Never fails; see what is {@link #left}. */
    CompletableFuture<Void> run(List<Stretch> stretches, ReplicaMap replicas) {
        NavigableMap<HostId, List<Stretch>> shares = new TreeMap<>();
        for (Stretch stretch : stretches) {
            HostId worker = replicas.at(stretch.tokens().end()).readers().nodes().stream()
                    .map(Owner::id)
                    .filter(id -> site.upMembers().contains(id))
                    .min(Comparator.comparingInt(
                            id -> shares.getOrDefault(id, List.of()).size()))
                    .orElse(site.self());
            shares.computeIfAbsent(worker, _ -> new ArrayList<>()).add(stretch);
        }
        return Futures.all(shares.entrySet().stream()
                .map(share -> Futures.inTurn(
                        site.messenger().loop(), share.getValue(), stretch -> finish(stretch, share.getKey())))
                .toList());
    }

    private CompletableFuture<Void> finish(Stretch stretch, HostId worker) {
        var rest = new AtomicReference<>(stretch);
        return Futures.repeat(site.messenger().loop(), () -> step(rest, worker)).exceptionally(failure -> {
            LOG.debug(
                    "Going through {} failed on {}: {}", rest, worker, CallException.describe(Futures.cause(failure)));
            left.add(rest.get());
            return null;
        });
    }

    /** Gives whether there is more. */
    private CompletableFuture<Boolean> step(AtomicReference<Stretch> rest, HostId worker) {
        if (!site.isSteward() || !site.upMembers().contains(worker)) {
            return failedFuture(new IllegalStateException("another node has to go on"));
        }
        long start = site.clock().nanos();
        return site.messenger()
                .ask(worker, Calls.STEP, new Calls.Step(site.stamp(), rest.get()))
                .thenCompose(stepped -> {
                    mendedAny |= stepped.mendedAny();
                    Optional.ofNullable(stepped.end())
                            .ifPresent(end -> rest.set(rest.get().from(end)));
                    long pause =
                            Math.min(restsPerWork.getAsInt() * (site.clock().nanos() - start), LONGEST_REST_NANOS);
                    return Futures.after(
                                    Duration.ofNanos(pause), site.messenger().loop())
                            .thenApply(_ -> stepped.end() != null);
                });
    }
}
