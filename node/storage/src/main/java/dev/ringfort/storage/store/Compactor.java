package dev.ringfort.storage.store;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.compaction.Width;
import dev.ringfort.storage.sstable.DamagedFileException;
import dev.ringfort.storage.sstable.SsTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs everything that rewrites or removes a table's files, on a worker of its own. Merges take turns file by file, so
 * a long one neither starves nor holds up the short ones. Safe on any thread.
 *
 * <p>A request concerns the writes up to some position of the log. From the moment it is made no merge starts, so none
 * can mix those writes with later ones.
 */
final class Compactor {
    private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
    private static final Duration TIDY_EVERY = Duration.ofSeconds(10);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(30);

    private record Request(CompletableFuture<LogPosition> flushed, CompletableFuture<LogPosition> served) {}

    private final Catalog catalog;
    private final Rewriter rewriter;
    private final Width width;
    private final Pace pace;
    private final Loop worker;
    private final BiConsumer<StoredTable, SsTable> suspect;
    private final Tidying tidying;
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private final Queue<Merging> mergings = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean awake = new AtomicBoolean();
    private final AtomicLong compactions = new AtomicLong();

    /** Tables whose last compaction failed a short while ago. The worker's own. */
    private final Set<TableId> paused = new HashSet<>();

    /** The same for making an index file, which must not keep a table from being compacted. */
    private final Set<TableId> unindexable = new HashSet<>();

    /** @param suspect is told of a file in which a compaction has met damage */
    Compactor(
            Catalog catalog,
            Rewriter rewriter,
            Width width,
            Pace pace,
            Loop worker,
            BiConsumer<StoredTable, SsTable> suspect) {
        this.catalog = catalog;
        this.rewriter = rewriter;
        this.width = width;
        this.pace = pace;
        this.worker = worker;
        this.suspect = suspect;
        tidying = new Tidying(rewriter);
    }

    long compactions() {
        return compactions.get();
    }

    List<Progress> progress() {
        return mergings.stream().map(Merging::progress).toList();
    }

    void start() {
        worker.schedule(TIDY_EVERY, this::tidy);
        wake();
    }

    /** Called whenever runs or strategies have changed. */
    void wake() {
        pace.review();
        if (awake.compareAndSet(false, true)) {
            worker.execute(this::step);
        }
    }

    /**
     * Does work on the worker, between two files of other work, once a flush has fixed the position that it concerns.
     * Work for a table that is dropped meanwhile counts as done.
     */
    synchronized CompletableFuture<Void> request(
            Supplier<CompletableFuture<LogPosition>> flush, BiConsumer<Rewriter, LogPosition> work) {
        var request = new Request(new CompletableFuture<>(), new CompletableFuture<>());
        CompletableFuture<Void> done = request.served().thenAccept(upTo -> {
            try {
                work.accept(rewriter, upTo);
            } catch (CancellationException cancelled) {
                if (rewriter.isStopped()) {
                    throw cancelled;
                }
            }
        });
        requests.add(request);
        Futures.then(flush.get(), request.flushed()::complete, request.flushed()::completeExceptionally);
        Futures.then(request.flushed(), _ -> wake(), _ -> wake());
        return done;
    }

    /** Merges each group of the table's runs up to the position into one. Called on the worker. */
    CompletableFuture<Void> mergeAll(StoredTable table, LogPosition upTo) {
        List<Run> runs = table.soundRuns().stream()
                .filter(run -> !table.isDropped() && !run.upTo().isAfter(upTo))
                .toList();

        Optional<Merging> rival = mergings.stream()
                .filter(merging -> !Collections.disjoint(merging.runs(), runs))
                .findAny();
        if (rival.isPresent()) {
            return rival.get().ended().thenCompose(_ -> mergeAll(table, upTo));
        }
        List<CompletableFuture<Boolean>> finished = new ArrayList<>();
        for (List<Run> group : table.groups(runs)) {
            Merging merging = begin(table, group);
            int left = group.size() - merging.runs().size();
            boolean isLast = left == 0 || left == group.size() - 1;
            finished.add(merging.ended().thenApply(complete -> complete && isLast));
        }
        return Futures.all(finished)
                .thenCompose(_ -> finished.stream().allMatch(CompletableFuture::resultNow)
                        ? Futures.done()
                        : mergeAll(table, upTo));
    }

    /** Abandons what is under way, and completes once the worker has let go of all files. */
    CompletableFuture<Void> stop() {
        rewriter.stop();
        return CompletableFuture.runAsync(
                () -> {
                    for (Merging merging; (merging = mergings.poll()) != null; ) {
                        merging.ended().completeExceptionally(new CancellationException("the store is closing"));
                    }
                },
                worker);
    }

    private void step() {
        awake.set(false);
        Request request = requests.peek();
        if (request != null && request.flushed().isDone()) {
            requests.remove();
            Futures.then(request.flushed(), request.served()::complete, request.served()::completeExceptionally);
            wake();
            return;
        }
        Set<Run> busy = busyRuns();
        for (StoredTable table : catalog.tables()) {
            beginUnlessHeldBack(table, width.narrowed(table.due(idleRuns(table, busy))));
        }
        Merging next = mergings.peek();
        if (next != null) {
            advance(next);
        }
        if (indexNext() || next != null) {
            wake();
        }
    }

    /** Makes one index file that is missing, and tells whether there was one. */
    private boolean indexNext() {
        for (StoredTable table : catalog.tables()) {
            Indexing.Task task = rewriter.isStopped() || unindexable.contains(table.id())
                    ? null
                    : Indexing.review(table).orElse(null);
            if (task != null) {
                try {
                    rewriter.index(task);
                } catch (RuntimeException | OutOfMemoryError failure) {
                    if (!table.isDropped()) {
                        failed("Building an index", unindexable, table, failure);
                    }
                }
                return true;
            }
        }
        return false;
    }

    /** A merge stays in the queue while it works, so that its progress can be seen. */
    private void advance(Merging merging) {
        try {
            boolean overtaken = merging.isOvertaken();
            if (!overtaken) {
                merging.advance(rewriter);
            }
            if (overtaken || merging.isComplete()) {
                mergings.remove();
                compactions.addAndGet(overtaken ? 0 : 1);
                merging.ended().complete(!overtaken);
            } else {
                mergings.add(merging);
                mergings.remove();
            }
        } catch (RuntimeException | OutOfMemoryError failure) {
            mergings.remove();
            if (merging.table().isDropped()) {
                merging.ended().complete(false);
            } else {
                failed("A compaction", paused, merging.table(), failure);
                merging.ended().completeExceptionally(failure);
            }
        }
    }

    private void tidy() {
        if (rewriter.isStopped()) {
            return;
        }
        worker.schedule(TIDY_EVERY, this::tidy);
        Set<Run> busy = busyRuns();
        for (StoredTable table : catalog.tables()) {
            if (table.settings().strategy().isEnabled() && !paused.contains(table.id())) {
                try {
                    tidying.dropExpired(table, idleRuns(table, busy));
                    if (Collections.disjoint(busy, table.sources().runs())) {
                        beginUnlessHeldBack(table, tidying.sweeps(table));
                    }
                } catch (RuntimeException | OutOfMemoryError failure) {
                    failed("A compaction", paused, table, failure);
                }
            }
        }
        wake();
    }

    /** Looks for requests after the choice: runs that were flushed after one can only have been seen after it was made. */
    private void beginUnlessHeldBack(StoredTable table, List<List<Run>> merges) {
        if (requests.isEmpty() && !rewriter.isStopped() && !paused.contains(table.id())) {
            merges.forEach(runs -> begin(table, runs));
        }
    }

    @CanIgnoreReturnValue
    private Merging begin(StoredTable table, List<Run> runs) {
        var merging = new Merging(table, width.fitting(runs));
        mergings.add(merging);
        return merging;
    }

    private Set<Run> busyRuns() {
        return mergings.stream().flatMap(merging -> merging.runs().stream()).collect(Collectors.toSet());
    }

    private static List<Run> idleRuns(StoredTable table, Set<Run> busy) {
        return table.soundRuns().stream().filter(run -> !busy.contains(run)).toList();
    }

    private void failed(String work, Set<TableId> resting, StoredTable table, Throwable failure) {
        if (failure instanceof DamagedFileException damage) {
            suspect.accept(table, damage.file());
        }
        if (!rewriter.isStopped() && resting.add(table.id())) {
            LOG.error("{} of table {} failed and will be tried again: {}", work, table.id(), failure.getMessage());
            LOG.debug("It failed here", failure);
            worker.schedule(PAUSE_AFTER_FAILURE, () -> {
                resting.remove(table.id());
                wake();
            });
        }
    }
}
