package dev.ringfort.cluster.movement;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.gossip.MoveProgress;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.repair.Levelling;
import dev.ringfort.cluster.streaming.Receiver;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.TableId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/**
 * Gives every replica of a new placement the merge of the old placement's survivors: it makes those equal,
 * and then has the newcomers copy from them. After a failure it goes on where it stopped. Only the carrier's loop
 * may touch it.
 */
final class Filling {
    /** A small table costs only round trips and a flush, which those at once share. */
    private static final int TABLES_AT_ONCE = 8;

    private final Site site;
    private final Messenger messenger;
    private final Placement placement;
    private final Stamp stamp;
    private final Deque<TableId> unequal;
    private final SortedMap<HostId, MoveProgress.Transfer> transfers = new TreeMap<>();
    private volatile List<MoveProgress.Transfer> progress = List.of();

    /** Tables made after {@code placement} need no filling: all their writes have gone to both placements. */
    Filling(Site site, Placement placement) {
        this.site = site;
        this.messenger = site.carrier();
        this.placement = placement;
        this.stamp = new Stamp(site.self(), placement.metadata().epoch());
        this.unequal = new ArrayDeque<>(placement.tables().keySet());
    }

    /** On any thread. */
    Epoch step() {
        return placement.metadata().placementEpoch();
    }

    /** On any thread. */
    List<MoveProgress.Transfer> progress() {
        return progress;
    }

    /** Called on any thread, once the replicas are fenced and when no earlier run is under way. */
    CompletableFuture<Void> run() {
        return Futures.repeat(messenger.loop(), this::levelNextTables)
                .thenCompose(_ -> Futures.repeat(messenger.loop(), this::askNewcomers));
    }

    private CompletableFuture<Boolean> levelNextTables() {
        List<TableId> tables = unequal.stream().limit(TABLES_AT_ONCE).toList();
        return Futures.all(tables.stream()
                        .map(table -> level(table).thenRun(() -> unequal.remove(table)))
                        .toList())
                .thenApply(_ -> !tables.isEmpty());
    }

    private CompletableFuture<Void> level(TableId table) {
        List<Replicas> moving = requireNonNull(placement.of(table)).moving();
        return moving.isEmpty() || site.local().placement().of(table) == null
                ? Futures.done()
                : new Levelling(messenger, site::isUp, site.ports().random()).run(stamp, table, moving);
    }

    /** Gives whether any is still copying. */
    private CompletableFuture<Boolean> askNewcomers() {
        List<HostId> copying = placement.newcomers().stream()
                .filter(id -> !transfers.containsKey(id) || !transfers.get(id).done())
                .toList();
        return Futures.all(copying.stream()
                        .map(id -> messenger.ask(id, Receiver.COPY, stamp).thenAccept(this::note))
                        .toList())
                .thenApply(_ -> !copying.isEmpty());
    }

    private void note(MoveProgress.Transfer transfer) {
        transfers.put(transfer.receiver(), transfer);
        progress = List.copyOf(transfers.values());
    }
}
