package dev.ringfort.cluster.handoff;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.coordination.LoopCoordinator;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Nothing;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.replica.BatchRequest;
import dev.ringfort.cluster.replica.Floors;
import dev.ringfort.cluster.replica.Redating;
import dev.ringfort.cluster.spool.Spool;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.request.Mutation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps logged batches for their coordinators, and finishes those that it is not told to forget. After a restart it
 * finishes all that it has, which is harmless. Safe on any thread; it replays on the coordinator's loop.
 */
public final class BatchLog {
    private static final Logger LOG = LoggerFactory.getLogger(BatchLog.class);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);

    /** By then a coordinator that lives has finished or given up. */
    private static final int LOOKS_BEFORE_REPLAY = 8;

    /** A batch that cannot be finished is tried less and less often, until some node comes up. */
    private static final int MOST_LOOKS_BETWEEN_REPLAYS = 30;

    private static final long MOST_WAITING_BYTES = 16 << 20;

    /** What is known of a file that was written since the start. */
    private static final class Fresh {
        final Set<Long> open = new HashSet<>();
        int looks;
    }

    private final Loop worker;
    private final Spool spool;
    private final Allowance allowance;
    private final Floors floors;
    private final RandomGenerator random;
    private final LoopCoordinator coordinator;
    private final LocalMetadata local;
    private final Map<Spool.Segment, Fresh> fresh = new HashMap<>();
    private final Map<Long, Fresh> byTicket = new HashMap<>();

    /** The files that are being replayed or deleted. */
    private final Set<Spool.Segment> underWay = new HashSet<>();

    /** A replay that has read one of these goes no further. */
    private final Set<Spool.Segment> discarded = new HashSet<>();

    private boolean replaying;
    private int looksBetweenReplays;
    private int looksUntilReplay;

    /** Waits for the disk. */
    public BatchLog(Path folder, Ports ports, Floors floors, LoopCoordinator coordinator, LocalMetadata local) {
        worker = ports.scheduler().newWorker("batch-log");
        spool = Spool.open(ports.disk(), folder, worker);
        allowance = new Allowance(ports.disk(), folder, spool::bytes);
        this.floors = floors;
        this.random = ports.random();
        this.coordinator = coordinator;
        this.local = local;
    }

    public void answerOn(Switchboard switchboard) {
        switchboard.handle(BatchRequest.VERB, (request, loop) -> keep(request).whenCompleteAsync((_, _) -> {}, loop));
        switchboard.handle(BatchRequest.FORGET, (ticket, _) -> {
            forget(ticket);
            return completedFuture(Nothing.NOTHING);
        });
    }

    public void start() {
        coordinator.loop().schedule(LOOK_EVERY, this::look);
    }

    public synchronized void peerCameUp() {
        looksBetweenReplays = 0;
        looksUntilReplay = 0;
    }

    /** The second from which the oldest batch may date. */
    public long oldest() {
        return spool.oldest();
    }

    /** Throws away every batch kept so far. */
    public synchronized CompletableFuture<Void> discard() {
        List<Spool.Segment> all = spool.seal();
        discarded.addAll(all);
        return delete(all);
    }

    private CompletableFuture<Long> keep(BatchRequest request) {
        CallException refusal = spool.waitingBytes() >= MOST_WAITING_BYTES || spool.bytes() >= allowance.bytes()
                ? CallException.refused("the batch log has no room, as the disk is slow or nearly full")
                : floors.refusalToKeep(request.origin());
        if (refusal != null) {
            return failedFuture(refusal);
        }
        long ticket = random.nextLong();
        Bytes record = new Encoder(Long.BYTES + request.mutations().length())
                .i64(ticket)
                .raw(request.mutations())
                .toBytes();
        return append(ticket, record).thenApply(_ -> ticket);
    }

    private synchronized CompletableFuture<Void> append(long ticket, Bytes record) {
        Spool.Appended appended = spool.append(record, floors.inFlight());
        Fresh file = fresh.computeIfAbsent(appended.segment(), _ -> new Fresh());
        file.open.add(ticket);
        byTicket.put(ticket, file);
        return appended.durable();
    }

    private synchronized void forget(long ticket) {
        Fresh file = byTicket.remove(ticket);
        if (file != null) {
            file.open.remove(ticket);
        }
    }

    private synchronized void look() {
        start();
        worker.execute(allowance::measure);
        looksUntilReplay--;
        List<Spool.Segment> done = new ArrayList<>();
        List<Spool.Segment> overdue = new ArrayList<>();
        for (Spool.Segment segment : spool.seal()) {
            Fresh file = fresh.get(segment);
            if (underWay.contains(segment)) {
                continue;
            }
            if (file != null && file.open.isEmpty()) {
                done.add(segment);
            } else if (file == null || ++file.looks > LOOKS_BEFORE_REPLAY) {
                overdue.add(segment);
            }
        }
        if (!done.isEmpty()) {
            underWay.addAll(done);
            Futures.forget(delete(done));
        }
        if (!overdue.isEmpty()
                && !replaying
                && looksUntilReplay <= 0
                && local.find().isPresent()) {
            replaying = true;
            underWay.addAll(overdue);
            Futures.then(
                    Futures.inTurn(coordinator.loop(), overdue, this::replay),
                    _ -> replayed(overdue),
                    _ -> replayed(overdue));
        }
    }

    private synchronized void replayed(List<Spool.Segment> tried) {
        boolean anyLeft = tried.stream().anyMatch(underWay::contains);
        tried.forEach(underWay::remove);
        replaying = false;
        looksBetweenReplays = anyLeft ? Math.min(MOST_LOOKS_BETWEEN_REPLAYS, 2 * looksBetweenReplays + 1) : 0;
        looksUntilReplay = looksBetweenReplays;
    }

    /** A batch that cannot be finished yet holds up no other. */
    private CompletableFuture<Void> replay(Spool.Segment segment) {
        var unfinished = new AtomicBoolean();
        return spool.read(segment)
                .thenCompose(records -> Futures.inTurn(
                        coordinator.loop(),
                        records,
                        record -> finish(segment, new Decoder(record)).exceptionally(failure -> {
                            LOG.debug(
                                    "A logged batch stays for now: {}", CallException.describe(Futures.cause(failure)));
                            unfinished.set(true);
                            return null;
                        })))
                .thenCompose(_ -> unfinished.get() ? Futures.done() : delete(List.of(segment)));
    }

    /** The batch goes out as made by this node's clock, so its tombstones must not be older by the coordinator's. */
    private CompletableFuture<Void> finish(Spool.Segment segment, Decoder record) {
        long ticket = record.i64();
        var redating = new Redating(segment.since());
        return isOpen(segment, ticket)
                ? coordinator
                        .finish(record.list(from -> redating.of(Mutation.decode(from))), segment.since())
                        .thenRun(() -> forget(ticket))
                : Futures.done();
    }

    private synchronized boolean isOpen(Spool.Segment segment, long ticket) {
        return !discarded.contains(segment) && (!fresh.containsKey(segment) || byTicket.containsKey(ticket));
    }

    private CompletableFuture<Void> delete(List<Spool.Segment> segments) {
        return spool.delete(segments).whenComplete((_, failure) -> deleted(segments, failure == null));
    }

    private synchronized void deleted(List<Spool.Segment> segments, boolean gone) {
        for (Spool.Segment segment : segments) {
            underWay.remove(segment);
            Fresh file = gone ? fresh.remove(segment) : null;
            if (file != null) {
                file.open.forEach(byTicket::remove);
            }
        }
    }
}
