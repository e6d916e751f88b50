package dev.ringfort.storage.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.index.Hits;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.index.Terms;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Scheduler;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.SizeEstimate;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.commitlog.CommitLog;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.commitlog.Replay;
import dev.ringfort.storage.memory.References;
import dev.ringfort.storage.memtable.Memtable;
import dev.ringfort.storage.memtable.PagePool;
import dev.ringfort.storage.sstable.BlockCache;
import dev.ringfort.storage.sstable.Companions;
import dev.ringfort.storage.sstable.DamagedFileException;
import dev.ringfort.storage.sstable.SsTable;
import dev.ringfort.storage.sstable.SsTableFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's data: an LSM tree for each table, over one commit log. Safe on any thread, and only {@link #open} waits.
 *
 * <p>A future completes on the loop that was given with the call, and otherwise on one of the store's own threads,
 * which must not be kept waiting.
 */
public final class Store {
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);

    private final PagePool pool;
    private final BlockCache cache;
    private final SsTableFolder sstables;
    private final Catalog catalog;
    private final Room room;

    private final Pace pace;
    private final Inspector inspector;
    private final Compactor compactor;
    private final Flusher flusher;
    private final Memtables memtables;
    private final CommitLog log;
    private final Committer committer;
    private final Reader reader;
    private final Maintenance maintenance;
    private final Repairs repairs;
    private final Transfers transfers;

    /** The store itself, each memtable and each open file. The memory is freed after the last. */
    private final References memoryUsers;

    private final CompletableFuture<Void> freed = new CompletableFuture<>();
    private @Nullable CompletableFuture<Void> closed;
    private boolean logIsDamaged;

    private Store(
            StoreSettings settings, Disk disk, Scheduler scheduler, Clock clock, Map<TableId, TableSettings> tables) {
        Path folder = settings.folder();
        Path logFolder = folder.resolve(Recovery.LOG_FOLDER);
        Manifest manifest = Recovery.manifest(disk, folder, tables.keySet());
        pool = new PagePool(settings.memtableBytes());
        cache = new BlockCache(settings.cacheBytes());
        memoryUsers = new References(this::freeMemory);
        sstables = new SsTableFolder(disk, folder.resolve(Recovery.SSTABLE_FOLDER), cache, scheduler.io(), memoryUsers);
        catalog = new Catalog(Manifest.file(disk, folder), sstables, manifest);
        room = new Room(disk, settings, sstables::bytes);
        var companions = new Companions(sstables);
        var indexing = new Indexing(companions, room, settings.indexSegmentBytes());
        pace = new Pace(catalog, settings.mergeWidth(), clock, scheduler);
        inspector = new Inspector(catalog, scheduler.newWorker("inspection"), clock, this::replace);
        var rewriter = new Rewriter(catalog, sstables, room, indexing, pace, clock);
        compactor = new Compactor(
                catalog, rewriter, settings.mergeWidth(), pace, scheduler.newWorker("compaction"), inspector::suspect);
        flusher = new Flusher(catalog, sstables, room, indexing, scheduler.newWorker("flush"), compactor::wake);
        memtables = new Memtables(
                settings,
                catalog,
                indexes -> new Memtable(pool, memoryUsers, settings.largestUnflushedRow(), indexes),
                flusher);
        try {
            Recovery.openTables(manifest, tables, sstables, companions, catalog);
            LogPosition end = new Replay(disk, logFolder, this::replay, this::lose).from(manifest.replayFrom());
            log = new CommitLog(disk, logFolder, end, room::segmentBytes, catalog::replayFrom);
            if (logIsDamaged || end.segment() == 0) {
                catalog.applied(log.startAfresh());
            }
        } catch (RuntimeException failure) {
            memtables.sealIf((_, _) -> true);
            flusher.abandon();
            catalog.close();
            memoryUsers.release();
            throw failure;
        }
        var admission = new Admission(settings, pool, flusher, room, pace, clock, this::freeSpace);
        committer = new Committer(settings, log, memtables, flusher, admission, scheduler.newWorker("commit-log"));
        reader = new Reader(catalog, scheduler.io(), inspector, settings.readBytes());
        LogPosition soundFrom = logIsDamaged ? catalog.applied() : LogPosition.START;
        maintenance = new Maintenance(catalog, compactor, inspector, this::flushIf, soundFrom);
        repairs = new Repairs(
                catalog, rewriter, compactor, inspector, this::flushIf, scheduler, clock, settings.readBytes());
        transfers =
                new Transfers(catalog, sstables, room, rewriter, compactor, inspector, scheduler.newWorker("transfer"));
    }

    /**
     * Opens or creates the store, and recovers every write that it acknowledged. What damage has cost of those becomes
     * a {@link Loss}. Waits for the disk.
     *
     * @param tables the tables that exist; the data of any other is deleted
     * @throws MalformedException naming a file from a newer release, or a manifest that is missing or beyond repair
     */
    public static Store open(
            StoreSettings settings, Disk disk, Scheduler scheduler, Clock clock, Map<TableId, TableSettings> tables) {
        var store = new Store(settings, disk, scheduler, clock, tables);
        store.inspector.start();
        store.compactor.start();
        store.flusher.wake();
        return store;
    }

    /** Whether a store was opened in the folder and its log is still there. Waits for the disk. */
    public static boolean isIn(Path folder, Disk disk) {
        return CommitLog.isIn(folder.resolve(Recovery.LOG_FOLDER), disk);
    }

    /** New tables can be used on return. The data of tables that are left out is deleted in the background. */
    public void setTables(Map<TableId, TableSettings> tables) {
        Set<TableId> indexesBefore = indexIds();
        boolean anyDropped = catalog.setTables(tables, _ -> Sources.NONE);
        boolean indexesDiffer = !indexIds().equals(indexesBefore);
        if (anyDropped || indexesDiffer) {
            // The flusher reports its own failures, and tries again. It then wakes the compactor, which makes index
            // files.
            Futures.forget(flushIf((table, unflushed) -> table.isDropped()
                    || table.settings().indexes().stream()
                            .anyMatch(index -> unflushed.memtable().index(index.id()) == null)));
        }
    }

    /**
     * Completes once the mutation is durable and visible, in that order. Updates to unknown tables are skipped. Called on
     * {@code loop}. After a {@link WriteRefusedException} or a {@link MalformedException} nothing was written; after any
     * other failure that is unknown.
     */
    public CompletableFuture<Void> write(Mutation mutation, Loop loop) {
        pace.noteRequest();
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
     * {@link NoSuchTableException}, or with a {@link DamagedFileException} or a {@link LostDataException} that names a
     * damaged file.
     */
    public CompletableFuture<Page> read(Query query, Part part, Loop loop) {
        pace.noteRequest();
        return reader.read(query, part, loop);
    }

    /** The hits of each criterion. It is called, and fails, as {@link #read}. */
    public CompletableFuture<List<Hits>> search(Search search, Loop loop) {
        pace.noteRequest();
        return reader.search(search, compactor::wake, loop);
    }

    public List<IndexProgress> indexProgress() {
        return catalog.tables().stream()
                .flatMap(table -> table.settings().indexes().stream().map(index -> IndexProgress.of(table, index.id())))
                .toList();
    }

    /** Completes once every write made so far is visible to reads, or has failed. */
    public CompletableFuture<Void> settled() {
        return committer.waitingWrites() == 0
                ? completedFuture(null)
                : CompletableFuture.runAsync(() -> {}, committer::betweenWrites);
    }

    public Repairs repairs() {
        return repairs;
    }

    public Transfers transfers() {
        return transfers;
    }

    public Maintenance maintenance() {
        return maintenance;
    }

    /** From the SSTables' summaries alone, so it costs no read and leaves out what has not been flushed. */
    public SizeEstimate estimate(TableId id, TokenRange range) {
        StoredTable table = catalog.get(id);
        return table == null ? SizeEstimate.NOTHING : table.estimate(range);
    }

    /** The free space less the reserve that writes must leave. Waits for the disk. */
    public long spareBytes() {
        return room.spareBytes();
    }

    /** The size of the SSTables and of the commit log. */
    public long diskBytes() {
        return sstables.bytes() + log.bytes();
    }

    /** No tombstone of the table that is dated this second or later has been purged here. */
    public long purgeHorizon(TableId id) {
        StoredTable table = catalog.get(id);
        return table == null ? 0 : table.sources().purgeHorizon();
    }

    public Optional<TableFigures> figures(TableId id) {
        return Optional.ofNullable(catalog.get(id)).map(TableFigures::of);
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
                reader.diskReads(),
                committer.waitingWrites(),
                compactor.progress(),
                pace.writeLimit());
    }

    /**
     * Finishes the writes made so far, flushes so that the next start has nothing to replay, and frees memory and files.
     * If the flush fails, so does the future, but the log still has every write. The scheduler must run until then.
     */
    public synchronized CompletableFuture<Void> close() {
        if (closed == null) {
            committer.refuseWrites();
            CompletableFuture<LogPosition> flushed = flushIf((_, _) -> true);
            CompletableFuture<Void> released = CompletableFuture.allOf(
                            flushed, compactor.stop(), inspector.stop(), repairs.stop(), transfers.stop())
                    .exceptionally(_ -> null)
                    .thenCompose(_ -> flusher.stop())
                    .thenComposeAsync(_ -> release(), committer::betweenWrites);
            closed = CompletableFuture.allOf(flushed, released);
        }
        return closed;
    }

    private Set<TableId> indexIds() {
        return catalog.tables().stream()
                .flatMap(table -> table.settings().indexes().stream())
                .map(Terms::id)
                .collect(Collectors.toSet());
    }

    /** Flushes only when memory is full, so that a start is quick and as a rule needs no room on the disk. */
    private void replay(List<Mutation> group, LogPosition end) {
        if (pool.spareBytes() <= 0) {
            flusher.flushQueued();
        }
        memtables.apply(group, end);
    }

    /** Nothing tells which keys the lost writes had, and only a later flush shows that a table has none among them. */
    private void lose(LogPosition before, String cause) {
        LOG.error("Acknowledged writes are lost here, and will be fetched from other replicas: {}", cause);
        logIsDamaged = true;
        for (StoredTable table : catalog.tables()) {
            if (before.isAfter(table.sources().replayFloor())) {
                table.change(sources -> sources.losing(catalog.newLoss(table.id(), Loss.NO_FILE, TokenSet.ALL, cause)));
            }
        }
    }

    private void replace(StoredTable table, SsTable file) {
        maintenance.replace(table, file);
    }

    /** On the log's thread. */
    private void freeSpace() {
        if (memtables.sealIf((_, _) -> true)) {
            flusher.wake();
        }
        log.shrink();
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
}
