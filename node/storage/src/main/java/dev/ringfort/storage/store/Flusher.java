package dev.ringfort.storage.store;

import dev.ringfort.core.port.Loop;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Piece;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.fragment.FragmentReader;
import dev.ringfort.storage.memtable.Memtable;
import dev.ringfort.storage.sstable.SsTable;
import dev.ringfort.storage.sstable.SsTableFolder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns sealed memtables into runs, in the order given, on a worker of its own. Safe on any thread. */
final class Flusher {
    private static final Logger LOG = LoggerFactory.getLogger(Flusher.class);
    private static final Duration RETRY_DELAY = Duration.ofSeconds(1);

    /** A memtable with its table's writes up to a position. Its first reference passes to the flusher. */
    record Sealed(StoredTable table, Memtable memtable, LogPosition upTo) {}

    private final Catalog catalog;
    private final SsTableFolder folder;
    private final Room room;
    private final Indexing indexing;
    private final Loop worker;
    private final Runnable afterFlush;
    private final Queue<Sealed> queue = new ConcurrentLinkedQueue<>();
    private final AtomicLong flushes = new AtomicLong();
    private volatile @Nullable Throwable failure;

    // The worker's own.
    private boolean retrying;
    private boolean stopped;

    Flusher(Catalog catalog, SsTableFolder folder, Room room, Indexing indexing, Loop worker, Runnable afterFlush) {
        this.room = room;
        this.indexing = indexing;
        this.catalog = catalog;
        this.folder = folder;
        this.worker = worker;
        this.afterFlush = afterFlush;
    }

    long flushes() {
        return flushes.get();
    }

    /** Why the last flush failed, unless one has succeeded since. */
    @Nullable
    Throwable failure() {
        return failure;
    }

    void add(Sealed sealed) {
        queue.add(sealed);
    }

    void wake() {
        worker.execute(this::attempt);
    }

    /** Completes once all that has been added is flushed. After a failure the flusher keeps trying, in new files. */
    CompletableFuture<Void> flush() {
        return CompletableFuture.runAsync(
                () -> {
                    attempt();
                    if (failure != null) {
                        throw new CompletionException(failure);
                    }
                },
                worker);
    }

    /** Gives up whatever could not be flushed, which the log still has. */
    CompletableFuture<Void> stop() {
        return CompletableFuture.runAsync(this::abandon, worker);
    }

    /** For the worker, or for the thread that opens the store before the worker has had any task. */
    void flushQueued() {
        List<Sealed> batch = List.copyOf(queue);
        if (batch.isEmpty() && !catalog.hasDrops()) {
            return;
        }
        catalog.commit(write(batch));
        batch.forEach(_ -> queue.remove().memtable().references().release());
        flushes.addAndGet(batch.size());
    }

    /** For the same threads as {@link #flushQueued}. */
    void abandon() {
        stopped = true;
        while (!queue.isEmpty()) {
            queue.remove().memtable().references().release();
        }
    }

    private void attempt() {
        if (stopped) {
            return;
        }
        try {
            flushQueued();
            failure = null;
            afterFlush.run();
        } catch (RuntimeException | OutOfMemoryError thrown) {
            if (failure == null) {
                LOG.error("A flush failed and will be tried again; the commit log keeps its writes", thrown);
            }
            failure = thrown;
            retryLater();
        }
    }

    private void retryLater() {
        if (!retrying) {
            retrying = true;
            worker.schedule(RETRY_DELAY, () -> {
                retrying = false;
                attempt();
            });
        }
    }

    private Catalog.Change write(Sealed sealed) {
        StoredTable table = sealed.table();
        TableSettings settings = table.settings();
        List<SsTable> files = folder.writeAll(
                new SsTableFolder.Order(table.id(), settings.packing(), room.fileBytes(settings), () -> {}),
                sealed.memtable().scan(FragmentReader.EVERYTHING));
        indexing.cover(table, files, () -> {});
        // The end of a refill discards what is repaired, and the table may have lost its other replicas just before.
        boolean repaired = settings.unreplicated() && table.sources().losses().isEmpty();
        var run = new Run(files.stream().map(Piece::of).toList(), sealed.upTo(), repaired);
        table.activity().flushedBytes.addAndGet(run.bytes());
        return new Catalog.Change(table, files, sources -> sources.flushed(run));
    }

    private List<Catalog.Change> write(List<Sealed> batch) {
        List<Catalog.Change> changes = new ArrayList<>();
        try {
            for (Sealed sealed : batch) {
                if (!sealed.table().isDropped()) {
                    changes.add(write(sealed));
                }
            }
            return changes;
        } catch (RuntimeException thrown) {
            changes.forEach(Catalog.Change::discard);
            throw thrown;
        }
    }
}
