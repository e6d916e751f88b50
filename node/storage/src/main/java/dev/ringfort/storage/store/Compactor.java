package dev.ringfort.storage.store;

import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.compaction.SizeTiered;
import dev.ringfort.storage.fragment.FragmentReader;
import dev.ringfort.storage.memory.References;
import dev.ringfort.storage.sstable.Access;
import dev.ringfort.storage.sstable.SsTable;
import dev.ringfort.storage.sstable.SsTableFolder;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rewrites runs, on a worker of its own: those asked for in turn, and otherwise those that are due. Safe on any thread.
 *
 * <p>A request concerns the writes up to some position of the log. From the moment it is made no other compaction
 * starts, so none can mix those writes with later ones.
 */
final class Compactor {
    private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMinutes(1);

    private record Request(
            CompletableFuture<LogPosition> flushed, Consumer<LogPosition> work, CompletableFuture<Void> done) {}

    private final Catalog catalog;
    private final SsTableFolder folder;
    private final Loop worker;
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private final AtomicLong compactions = new AtomicLong();
    private volatile boolean stopped;

    /** Tables whose last compaction failed a short while ago. The worker's own. */
    private final Set<TableId> paused = new HashSet<>();

    Compactor(Catalog catalog, SsTableFolder folder, Loop worker) {
        this.catalog = catalog;
        this.folder = folder;
        this.worker = worker;
    }

    long compactions() {
        return compactions.get();
    }

    void wake() {
        worker.execute(this::step);
    }

    /** Merges each table's runs up to the position into one. */
    CompletableFuture<Void> mergeAll(List<StoredTable> tables, Supplier<CompletableFuture<LogPosition>> flush) {
        return request(flush, upTo -> {
            for (StoredTable table : tables) {
                List<Run> runs = runsUpTo(table, upTo);
                if (runs.size() > 1) {
                    merge(table, runs);
                }
            }
        });
    }

    /** Removes all but the owned tokens from the table's runs up to the position. */
    CompletableFuture<Void> retain(
            StoredTable table, Ownership ownership, Supplier<CompletableFuture<LogPosition>> flush) {
        return request(flush, upTo -> {
            for (Run run : runsUpTo(table, upTo)) {
                for (SsTable file : run.files()) {
                    trim(table, file, ownership);
                }
            }
        });
    }

    /** Abandons what is under way, and completes once the worker has let go of all files. */
    CompletableFuture<Void> stop() {
        stopped = true;
        return CompletableFuture.runAsync(this::step, worker);
    }

    /** The flush, which fixes the position, starts only once the request holds other compactions back. */
    private synchronized CompletableFuture<Void> request(
            Supplier<CompletableFuture<LogPosition>> flush, Consumer<LogPosition> work) {
        var request = new Request(new CompletableFuture<>(), work, new CompletableFuture<>());
        requests.add(request);
        Futures.then(flush.get(), request.flushed()::complete, request.flushed()::completeExceptionally);
        Futures.then(request.flushed(), _ -> wake(), _ -> wake());
        return request.done();
    }

    private void step() {
        Request request = requests.peek();
        if (request == null) {
            compactWhatIsDue();
        } else if (request.flushed().isDone()) {
            serve(requests.remove());
            wake();
        }
    }

    private void serve(Request request) {
        // The flush is done, so the work runs here and now.
        CompletableFuture<Void> done = request.done();
        Futures.then(request.flushed().thenAccept(request.work()), done::complete, done::completeExceptionally);
    }

    /** Starts with the table that has the most runs, since its reads suffer most. */
    private void compactWhatIsDue() {
        StoredTable neediest = null;
        List<Run> chosen = List.of();
        int mostRuns = 0;
        for (StoredTable table : catalog.tables()) {
            List<Run> runs = table.sources().runs();
            List<Run> due =
                    runs.size() > mostRuns && !paused.contains(table.id()) ? SizeTiered.choose(runs) : List.of();
            if (!due.isEmpty()) {
                neediest = table;
                chosen = due;
                mostRuns = runs.size();
            }
        }
        // Checked after the choice: runs that were flushed after a request can only have been seen after it was made.
        if (neediest != null && requests.isEmpty() && !stopped) {
            mergeOrPause(neediest, chosen);
            wake();
        }
    }

    private void mergeOrPause(StoredTable table, List<Run> runs) {
        try {
            merge(table, runs);
        } catch (RuntimeException | OutOfMemoryError failure) {
            if (!stopped) {
                LOG.error("A compaction of table {} failed and will be tried again", table.id(), failure);
                paused.add(table.id());
                worker.schedule(PAUSE_AFTER_FAILURE, () -> {
                    paused.remove(table.id());
                    step();
                });
            }
        }
    }

    private void merge(StoredTable table, List<Run> runs) {
        whileHolding(table, runs.stream().flatMap(run -> run.files().stream()).toList(), () -> {
            List<Cursor<Partition>> sources = runs.stream()
                    .map(run -> run.scan(FragmentReader.EVERYTHING, Access.PASSING))
                    .toList();
            List<SsTable> files = write(table, Merge.partitions(sources, Direction.FORWARD));
            LogPosition upTo =
                    runs.stream().map(Run::upTo).max(Comparator.naturalOrder()).orElseThrow();
            commit(new Catalog.Change(table, files, before -> before.replacing(runs, files, upTo)));
        });
    }

    /** Goes file by file, so that it needs little spare space. */
    private void trim(StoredTable table, SsTable file, Ownership ownership) {
        whileHolding(table, List.of(file), () -> {
            if (ownership.foreign().stream().anyMatch(file::holdsAnyOf)) {
                List<SsTable> files = write(
                        table,
                        Cursor.concat(
                                ownership.owned(),
                                range -> file.scan(FragmentReader.EVERYTHING.within(range), Access.PASSING)));
                commit(new Catalog.Change(table, files, before -> before.replacing(file, files)));
            }
        });
    }

    /** Holds the files alone: a lease would also keep the table's memtables, and so make writes wait for the work. */
    private void whileHolding(StoredTable table, List<SsTable> files, Runnable work) {
        List<References> held = files.stream()
                .map(SsTable::references)
                .filter(References::tryAcquire)
                .toList();
        try {
            checkpoint(table); // Only this worker removes files, unless the table is dropped or the store closed.
            work.run();
        } catch (CancellationException cancelled) {
            if (stopped) {
                throw cancelled;
            }
        } finally {
            held.forEach(References::release);
        }
    }

    private List<SsTable> write(StoredTable table, Cursor<Partition> partitions) {
        return folder.write(table.id(), partitions, () -> checkpoint(table));
    }

    private void commit(Catalog.Change change) {
        catalog.commit(List.of(change));
        compactions.incrementAndGet();
    }

    private void checkpoint(StoredTable table) {
        if (stopped || table.isDropped()) {
            throw new CancellationException(stopped ? "the store is closing" : "the table was dropped");
        }
    }

    private static List<Run> runsUpTo(StoredTable table, LogPosition position) {
        return table.sources().runs().stream()
                .filter(run -> !run.upTo().isAfter(position))
                .toList();
    }
}
