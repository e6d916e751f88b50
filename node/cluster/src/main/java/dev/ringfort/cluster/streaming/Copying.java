package dev.ringfort.cluster.streaming;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.gossip.MoveProgress;
import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.port.SealedFile;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.Delivery;
import dev.ringfort.storage.store.Transfers;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Copies this node's new ranges under one placement, parcel by parcel. The old replicas are equal, so
 * each parcel comes from one of them. Only the messenger's loop may touch it.
 */
final class Copying {
    /** Crates asked for ahead, which keeps the link busy if it is long, and while the disk syncs. */
    private static final int WINDOW = 12;

    /** A restart costs this much work at most, and a parcel. */
    private static final Duration SAVE_EVERY = Duration.ofSeconds(1);

    record Means(
            HostId self,
            Messenger messenger,
            LocalMetadata local,
            Peers peers,
            Transfers transfers,
            SealedFile file,
            Ports ports) {}

    private final Means means;
    private final Messenger messenger;
    private final Stamp stamp;

    /** For each table, the ranges that this node gains and some other has. */
    private final Map<TableId, List<Replicas>> gains = new LinkedHashMap<>();

    /** Those that have failed since the last parcel arrived; others go first. */
    private final Set<HostId> failing = new HashSet<>();

    /**
     * The tables that have filled a parcel. Theirs come in token order, so that they join into few runs. Any other comes in
     * one parcel from each sender, or its few sections would be sent again for every range.
     */
    private final Set<TableId> large = new HashSet<>();

    private Copied copied;
    private long bytesOfParcel;
    private long totalBytes;
    private long lastSaved;

    /** Tables made after {@code placement} need no copy: all their writes have gone to both placements. */
    Copying(Means means, Placement placement, Copied copied) {
        this.means = means;
        this.messenger = means.messenger();
        this.stamp = new Stamp(means.self(), placement.metadata().epoch());
        this.copied = copied;
        this.lastSaved = means.ports().clock().nanos();
        placement
                .tables()
                .forEach((table, map) -> gains.put(
                        table, map.moving().stream().filter(this::isGain).toList()));
    }

    Epoch step() {
        return copied.placement();
    }

    MoveProgress.Transfer progress(boolean done) {
        long bytes = copied.bytes() + bytesOfParcel;
        return new MoveProgress.Transfer(means.self(), bytes, done ? bytes : Math.max(bytes, totalBytes), done);
    }

    /** Called when no earlier run is under way. */
    CompletableFuture<Void> run() {
        estimate();
        return Futures.inTurn(
                messenger.loop(),
                List.copyOf(gains.keySet()),
                table -> Futures.repeat(messenger.loop(), () -> copyNextParcel(table)));
    }

    private boolean isGain(Replicas replicas) {
        return !replicas.before().nodes().isEmpty() && replicas.isNewTo(means.self());
    }

    private void estimate() {
        Map<HostId, List<Calls.Wanted>> bySender = new TreeMap<>();
        gains.keySet()
                .forEach(table -> left(table).stream()
                        .collect(Collectors.groupingBy(this::senderOf))
                        .forEach((sender, ranges) -> bySender.computeIfAbsent(sender, _ -> new ArrayList<>())
                                .add(wanted(table, ranges))));
        totalBytes = copied.bytes();
        bySender.forEach((sender, wanted) ->
                Futures.then(messenger.ask(sender, Calls.ESTIMATE, wanted), bytes -> totalBytes += bytes, _ -> {}));
    }

    /** Gives whether there may be more. */
    private CompletableFuture<Boolean> copyNextParcel(TableId table) {
        List<Replicas> left = left(table);
        if (left.isEmpty() || means.local().placement().of(table) == null) {
            return completedFuture(false);
        }
        HostId sender = senderOf(left.getFirst());
        Predicate<Replicas> isSenders = range -> senderOf(range).equals(sender);
        Calls.Wanted wanted = wanted(
                table,
                (large.contains(table)
                                ? left.stream().takeWhile(isSenders)
                                : left.stream().filter(isSenders))
                        .toList());
        return messenger
                .ask(sender, Calls.PACK, new Calls.Pack(stamp, wanted))
                .thenCompose(packed -> means.transfers()
                        .expect(table, packed.list())
                        .thenCompose(delivery -> receive(sender, packed, delivery)
                                .thenCompose(_ -> commit(delivery))
                                .whenComplete((_, _) -> delivery.close()))
                        .thenComposeAsync(_ -> remember(wanted, packed.list().tokens()), messenger.loop()))
                .whenCompleteAsync((_, failure) -> ended(sender, failure == null), messenger.loop())
                .thenApply(_ -> true);
    }

    private CompletableFuture<Void> receive(HostId sender, Calls.Packed packed, Delivery delivery) {
        Iterator<Integer> unasked =
                IntStream.range(0, packed.list().totalCrates()).iterator();
        Deque<CompletableFuture<Bytes>> asked = new ArrayDeque<>();
        return Futures.repeat(messenger.loop(), () -> {
            while (asked.size() < WINDOW && unasked.hasNext()) {
                asked.add(messenger.ask(sender, Calls.CRATE, new Calls.Crate(packed.parcel(), unasked.next())));
            }
            return asked.isEmpty()
                    ? completedFuture(false)
                    : asked.remove().thenCompose(crate -> {
                        bytesOfParcel += crate.length();
                        return delivery.add(crate).thenApply(_ -> true);
                    });
        });
    }

    /** If the placement has changed, the range may have been dropped already, and nothing would drop it again. */
    private CompletableFuture<Void> commit(Delivery delivery) {
        return means.local()
                .whileUnchanged(current -> current.metadata().placementEpoch().equals(step())
                        ? delivery.commit()
                        : failedFuture(CallException.refused("the move has changed")));
    }

    private CompletableFuture<Void> remember(Calls.Wanted wanted, TokenSet tokens) {
        if (!tokens.equals(wanted.tokens())) {
            large.add(wanted.table());
        }
        Copied next = copied.plus(wanted.table(), tokens, bytesOfParcel);
        copied = next;
        bytesOfParcel = 0;
        long now = means.ports().clock().nanos();
        if (now - lastSaved < SAVE_EVERY.toNanos()) {
            return Futures.done();
        }
        lastSaved = now;
        return CompletableFuture.runAsync(
                () -> save(next), means.ports().scheduler().io());
    }

    /** A copying for an earlier placement may not have ended yet. */
    private void save(Copied state) {
        synchronized (means) {
            means.file().write(state::encode);
        }
    }

    private void ended(HostId sender, boolean arrived) {
        bytesOfParcel = 0;
        if (arrived || !failing.add(sender)) {
            failing.clear();
        }
    }

    private List<Replicas> left(TableId table) {
        TokenSet missing = copied.of(table).rest();
        return requireNonNull(gains.get(table)).stream()
                .filter(replicas -> missing.overlaps(replicas.range()))
                .toList();
    }

    private Calls.Wanted wanted(TableId table, List<Replicas> ranges) {
        return new Calls.Wanted(
                table, new TokenSet(ranges.stream().map(Replicas::range).toList()).minus(copied.of(table)));
    }

    /** The nearest that is likely to answer. */
    private HostId senderOf(Replicas replicas) {
        return replicas.before().nodes().stream()
                .map(Owner::id)
                .min(Comparator.comparing((HostId id) -> !means.peers().isUp(id))
                        .thenComparing(failing::contains))
                .orElseThrow();
    }
}
