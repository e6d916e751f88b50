package dev.ringfort.storage.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Scheduler;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.request.SizeEstimate;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.commitlog.CommitLog;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.commitlog.Replay;
import dev.ringfort.storage.memory.References;
import dev.ringfort.storage.memtable.Memtable;
import dev.ringfort.storage.memtable.PagePool;
import dev.ringfort.storage.sstable.Access;
import dev.ringfort.storage.sstable.BlockCache;
import dev.ringfort.storage.sstable.CacheMiss;
import dev.ringfort.storage.sstable.SsTableFolder;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One node's data: an LSM tree for each table, over one commit log. Safe on any thread, and only {@link #open} waits.
 *
 * <p>A future completes on the loop that was given with the call, and otherwise on one of the store's own threads,
 * which must not be kept waiting.
 */
public final class Store {
    private final Executor io;
    private final PagePool pool;
    private final BlockCache cache;
    private final SsTableFolder sstables;
    private final Catalog catalog;
    private final Compactor compactor;
    private final Flusher flusher;
    private final Memtables memtables;
    private final CommitLog log;
    private final Committer committer;
    private final LongAdder diskReads = new LongAdder();

    /** The store itself, each memtable and each open file. The memory is freed after the last. */
    private final References memoryUsers;

    private final CompletableFuture<Void> freed = new CompletableFuture<>();
    private @Nullable CompletableFuture<Void> closed;

    private Store(StoreSettings settings, Disk disk, Scheduler scheduler, Set<TableId> tables) {
        Path folder = settings.folder();
        Path logFolder = folder.resolve(Recovery.LOG_FOLDER);
        Manifest manifest = Recovery.manifest(disk, folder, tables);
        io = scheduler.io();
        pool = new PagePool(settings.memtableBytes());
        cache = new BlockCache(settings.cacheBytes());
        memoryUsers = new References(this::freeMemory);
        sstables = new SsTableFolder(
                disk, folder.resolve(Recovery.SSTABLE_FOLDER), cache, io, memoryUsers, settings.largestFile());
        catalog = new Catalog(Manifest.file(disk, folder), sstables, manifest.replayFrom());
        compactor = new Compactor(catalog, sstables, scheduler.newWorker("compaction"));
        flusher = new Flusher(catalog, sstables, scheduler.newWorker("flush"), compactor::wake);
        memtables = new Memtables(settings, catalog, () -> new Memtable(pool, memoryUsers), flusher);
        try {
            Recovery.openTables(manifest, tables, sstables, catalog);
            LogPosition end = new Replay(disk, logFolder, this::replay).from(manifest.replayFrom());
            log = new CommitLog(disk, logFolder, end, settings.segmentBytes(), catalog::replayFrom);
            log.begin();
        } catch (RuntimeException failure) {
            memtables.sealIf((_, _) -> true);
            flusher.abandon();
            catalog.close();
            memoryUsers.release();
            throw failure;
        }
        committer = new Committer(settings, log, memtables, pool, flusher, scheduler.newWorker("commit-log"));
    }

    /**
     * Opens or creates the store, and recovers every write that it acknowledged. Waits for the disk.
     *
     * @param tables the tables that exist; the data of any other is deleted
     * @throws MalformedException naming a file that is damaged, missing, or from a newer release
     */
    public static Store open(StoreSettings settings, Disk disk, Scheduler scheduler, Set<TableId> tables) {
        var store = new Store(settings, disk, scheduler, tables);
        store.flusher.wake();
        return store;
    }

    /** Whether a store was opened in the folder and its log is still there. Waits for the disk. */
    public static boolean isIn(Path folder, Disk disk) {
        return CommitLog.isIn(folder.resolve(Recovery.LOG_FOLDER), disk);
    }

    /** New tables can be used on return. The data of tables that are left out is deleted in the background. */
    public void setTables(Set<TableId> tables) {
        if (catalog.setTables(tables, StoredTable::empty)) {
            // The flusher reports its own failures, and tries again.
            Futures.then(flushIf((table, _) -> table.isDropped()), _ -> {}, _ -> {});
        }
    }

    /**
     * Completes once the mutation is durable and visible, in that order. Updates to unknown tables are skipped. Called on
     * {@code loop}. After a {@link WriteRefusedException} or a {@link MalformedException} nothing was written; after any
     * other failure that is unknown.
     */
    public CompletableFuture<Void> write(Mutation mutation, Loop loop) {
        try {
            Mutation known = withoutUnknownTables(mutation);
            known.updates().forEach(update -> WellFormed.check(update.data()));
            return known.updates().isEmpty() ? completedFuture(null) : committer.write(known, loop);
        } catch (MalformedException | WriteRefusedException refused) {
            return failedFuture(refused);
        }
    }

    /**
     * Called on {@code loop}. The future is already complete unless the disk is needed. It fails with a
     * {@link NoSuchTableException}, or with a {@link MalformedException} that names a damaged file.
     */
    public CompletableFuture<Page> read(Query query, Loop loop) {
        try {
            return completedFuture(read(query, Access.CACHE_ONLY));
        } catch (CacheMiss _) {
            diskReads.increment();
            var page = new CompletableFuture<Page>();
            io.execute(() -> loop.execute(readFromDisk(query, page)));
            return page;
        } catch (RuntimeException failure) {
            return failedFuture(failure);
        }
    }

    /** Completes once every write made so far is visible to reads, or has failed. */
    public CompletableFuture<Void> settled() {
        return committer.waitingWrites() == 0
                ? completedFuture(null)
                : CompletableFuture.runAsync(() -> {}, committer::betweenWrites);
    }

    /** Completes once every write made so far to these tables is in an SSTable. */
    public CompletableFuture<Void> flush(Set<TableId> tables) {
        Set<TableId> chosen = Set.copyOf(tables);
        return flushIf((table, _) -> chosen.contains(table.id())).thenAccept(_ -> {});
    }

    /** Flushes the tables, and then merges all that each one holds into a single run. */
    public CompletableFuture<Void> compact(Set<TableId> tables) {
        List<StoredTable> chosen = catalog.tables().stream()
                .filter(table -> tables.contains(table.id()))
                .toList();
        Set<StoredTable> lookup = new HashSet<>(chosen);
        return compactor.mergeAll(chosen, () -> flushIf((table, _) -> lookup.contains(table)));
    }

    /**
     * Drops for good all that has been written to the table so far outside these sorted, disjoint ranges. Later writes
     * are kept wherever they lie.
     */
    public CompletableFuture<Void> retainOnly(TableId id, List<TokenRange> owned) {
        Ownership ownership = Ownership.of(owned);
        StoredTable table = catalog.get(id);
        if (table == null) {
            return completedFuture(null);
        }
        return compactor.retain(
                table,
                ownership,
                () -> flushIf((candidate, unflushed) -> candidate.equals(table)
                        && ownership.foreign().stream().anyMatch(unflushed.memtable()::holdsAnyOf)));
    }

    /** From the SSTables' summaries alone, so it costs no read and leaves out what has not been flushed. */
    public SizeEstimate estimate(TableId id, TokenRange range) {
        StoredTable table = catalog.get(id);
        return table == null
                ? SizeEstimate.NOTHING
                : table.sources()
                        .files()
                        .map(file -> file.estimate(range))
                        .reduce(SizeEstimate.NOTHING, SizeEstimate::plus);
    }

    /** The size of the SSTables and of the commit log. */
    public long diskBytes() {
        return sstables.bytes() + log.bytes();
    }

    public StoreStats stats() {
        return new StoreStats(
                pool.usedBytes(),
                cache.takenBytes(),
                catalog.tables().stream()
                        .mapToLong(table -> table.sources().files().count())
                        .sum(),
                sstables.bytes(),
                log.bytes(),
                log.syncs(),
                flusher.flushes(),
                compactor.compactions(),
                diskReads.sum(),
                committer.waitingWrites());
    }

    /**
     * Finishes the writes made so far, flushes so that the next start has nothing to replay, and frees memory and files.
     * If the flush fails, so does the future, but the log still has every write. The scheduler must run until then.
     */
    public synchronized CompletableFuture<Void> close() {
        if (closed == null) {
            committer.refuseWrites();
            CompletableFuture<LogPosition> flushed = flushIf((_, _) -> true);
            CompletableFuture<Void> released = CompletableFuture.allOf(flushed, compactor.stop())
                    .exceptionally(_ -> null)
                    .thenCompose(_ -> flusher.stop())
                    .thenComposeAsync(_ -> release(), committer::betweenWrites);
            closed = CompletableFuture.allOf(flushed, released);
        }
        return closed;
    }

    /** Flushes only when memory is full, so that a start is quick and as a rule needs no room on the disk. */
    private void replay(List<Mutation> group, LogPosition end) {
        if (pool.spareBytes() <= 0) {
            flusher.flushQueued();
        }
        memtables.apply(group, end);
    }

    private CompletableFuture<Void> release() {
        try {
            log.close();
        } finally {
            catalog.close();
            memoryUsers.release();
        }
        return freed;
    }

    private void freeMemory() {
        pool.close();
        cache.close();
        freed.complete(null);
    }

    /** Flushes the chosen memtables and all that were sealed before, and gives the position that it did so at. */
    private CompletableFuture<LogPosition> flushIf(BiPredicate<StoredTable, Unflushed> chosen) {
        return CompletableFuture.supplyAsync(
                        () -> {
                            memtables.sealIf(chosen);
                            return catalog.applied();
                        },
                        committer::betweenWrites)
                .thenCompose(position -> flusher.flush().thenApply(_ -> position));
    }

    private Mutation withoutUnknownTables(Mutation mutation) {
        for (Update update : mutation.updates()) {
            if (catalog.get(update.table()) == null) {
                return new Mutation(mutation.updates().stream()
                        .filter(each -> catalog.get(each.table()) != null)
                        .toList());
            }
        }
        return mutation;
    }

    private Page read(Query query, Access access) {
        StoredTable table = catalog.get(query.table());
        try (StoredTable.Lease lease = table == null ? null : table.lease()) {
            if (lease == null) {
                throw table == null || table.isDropped()
                        ? new NoSuchTableException(query.table())
                        : new IllegalStateException("the store is closed");
            }
            return lease.sources().read(query, access);
        }
    }

    /** Returns the task that completes the future. */
    private Runnable readFromDisk(Query query, CompletableFuture<Page> future) {
        try {
            Page page = read(query, query.scope() instanceof Scope.Key ? Access.CACHING : Access.PASSING);
            return () -> future.complete(page);
        } catch (RuntimeException | OutOfMemoryError failure) {
            return () -> future.completeExceptionally(failure);
        }
    }
}
