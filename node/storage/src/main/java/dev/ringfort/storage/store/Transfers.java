package dev.ringfort.storage.store;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.sstable.DamagedFileException;
import dev.ringfort.storage.sstable.FileDraft;
import dev.ringfort.storage.sstable.SsTable;
import dev.ringfort.storage.sstable.SsTableFolder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The store's part in moving data: it packs files for new replicas, and takes in those of others, on a worker of its
 * own. Safe on any thread; no public method waits.
 */
public final class Transfers {
    private final Catalog catalog;
    private final SsTableFolder folder;
    private final Room room;
    private final Rewriter rewriter;
    private final Compactor compactor;
    private final Inspector inspector;
    private final Loop worker;

    /** The parcels, deliveries, pins and imports that hold files, and how each lets go. The worker's own, like the next. */
    private final Map<AutoCloseable, Runnable> open = new LinkedHashMap<>();

    private boolean stopped;

    Transfers(
            Catalog catalog,
            SsTableFolder folder,
            Room room,
            Rewriter rewriter,
            Compactor compactor,
            Inspector inspector,
            Loop worker) {
        this.catalog = catalog;
        this.folder = folder;
        this.room = room;
        this.rewriter = rewriter;
        this.compactor = compactor;
        this.inspector = inspector;
        this.worker = worker;
    }

    /** An estimate of what the SSTables hold of the tokens, which is zero only if no file that counts spans any. */
    public long bytesIn(TableId id, TokenSet tokens) {
        StoredTable table = catalog.get(id);
        return table == null ? 0 : bytesIn(table.sources(), tokens);
    }

    /** How much more data the disk takes before writes are refused. */
    public CompletableFuture<Long> spareBytes() {
        return CompletableFuture.supplyAsync(room::spareBytes, worker);
    }

    /** Packs the lowest of the tokens, about a file's worth. What has not been flushed is left out. */
    public CompletableFuture<Parcel> pack(TableId id, TokenSet wanted) {
        return begin(id, table -> {
            try (StoredTable.Lease lease = table.lease()) {
                if (lease == null) {
                    throw new NoSuchTableException(id);
                }
                TokenSet tokens = lowest(lease.sources(), wanted, room.fileBytes(table.settings()));
                lease.sources().requireIntact(tokens);
                var parcel = new Parcel(this, table, lease.sources(), tokens);
                open.put(parcel, parcel::release);
                return parcel;
            }
        });
    }

    public CompletableFuture<Delivery> expect(TableId id, PackingList list) {
        return begin(id, table -> {
            var delivery = new Delivery(this, table, list);
            open.put(delivery, delivery::release);
            return delivery;
        });
    }

    /** Holds what has been flushed of the tokens, for a backup. Fails if any of them are lost here. */
    public CompletableFuture<Pin> pin(TableId id, TokenSet tokens) {
        return begin(id, table -> {
            try (StoredTable.Lease lease = table.lease()) {
                if (lease == null) {
                    throw new NoSuchTableException(id);
                }
                lease.sources().requireIntact(tokens);
                var pin = new Pin(this, table, lease.sources(), tokens);
                open.put(pin, pin::release);
                return pin;
            }
        });
    }

    public CompletableFuture<Import> importInto(TableId id) {
        return begin(id, table -> {
            var files = new Import(this, table);
            open.put(files, files::release);
            return files;
        });
    }

    /** Completes once the worker has let go of all files. */
    CompletableFuture<Void> stop() {
        return CompletableFuture.runAsync(
                () -> {
                    stopped = true;
                    open.values().forEach(Runnable::run);
                    open.clear();
                },
                worker);
    }

    <T> CompletableFuture<T> work(AutoCloseable owner, StoredTable table, Supplier<T> task) {
        return onWorker(table, () -> {
            if (!open.containsKey(owner)) {
                throw new CancellationException("the transfer has ended");
            }
            return task.get();
        });
    }

    void end(AutoCloseable owner) {
        worker.execute(() -> Optional.ofNullable(open.remove(owner)).ifPresent(Runnable::run));
    }

    /** Takes its place among the compactor's requests at once, and does the work when the files are there. */
    CompletableFuture<Void> rewrite(CompletableFuture<List<SsTable>> files, BiConsumer<Rewriter, List<SsTable>> work) {
        return compactor.request(
                () -> files.thenApply(_ -> LogPosition.START),
                (rewriter, _) -> work.accept(rewriter, files.resultNow()));
    }

    /** On the worker. The merge is about as large as the largest of the runs at least. */
    void addMerged(StoredTable table, List<Run> runs) {
        requireRoomFor(runs.stream().mapToLong(Run::bytes).max().orElse(0));
        if (!runs.isEmpty()) {
            var _ = rewriter.add(table, Rewriter.merged(runs), LogPosition.START);
            compactor.wake();
        }
    }

    FileDraft newDraft() {
        return folder.newDraft();
    }

    void requireRoomFor(long bytes) {
        if (!room.isFreeFor(bytes)) {
            throw new WriteRefusedException(room.complaint());
        }
    }

    private <T> CompletableFuture<T> begin(TableId id, Function<StoredTable, T> task) {
        StoredTable table = catalog.get(id);
        return table == null ? failedFuture(new NoSuchTableException(id)) : onWorker(table, () -> task.apply(table));
    }

    private <T> CompletableFuture<T> onWorker(StoredTable table, Supplier<T> task) {
        return CompletableFuture.supplyAsync(
                () -> {
                    if (stopped) {
                        throw new CancellationException("the store is closing");
                    }
                    try {
                        return task.get();
                    } catch (DamagedFileException damage) {
                        inspector.suspect(table, damage.file());
                        throw damage;
                    }
                },
                worker);
    }

    private static TokenSet lowest(Sources sources, TokenSet wanted, long mostBytes) {
        List<TokenRange> taken = new ArrayList<>();
        long bytes = 0;
        for (TokenRange range : wanted.ranges()) {
            long more = bytesIn(sources, TokenSet.of(range));
            bytes += more;
            if (bytes > mostBytes) {
                return taken.isEmpty()
                        ? TokenSet.of(range.split(Math.toIntExact(Math.ceilDiv(more, mostBytes)))
                                .getFirst())
                        : new TokenSet(taken);
            }
            taken.add(range);
        }
        return wanted;
    }

    private static long bytesIn(Sources sources, TokenSet tokens) {
        return sources.pieces()
                .flatMap(piece -> piece.within(tokens).stream())
                .mapToLong(piece -> 1 + piece.bytes())
                .sum();
    }
}
