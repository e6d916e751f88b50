package dev.ringfort.storage.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.storage.compaction.Purge;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.sstable.Access;
import dev.ringfort.storage.sstable.CacheMiss;
import dev.ringfort.storage.sstable.DamagedFileException;
import dev.ringfort.storage.sstable.RowsTooLargeException;
import dev.ringfort.storage.sstable.SsTable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Answers queries, from memory if it can and otherwise on the I/O pool. Safe on any thread. */
final class Reader {
    private final Catalog catalog;
    private final Executor io;
    private final Inspector inspector;
    private final long mostBytes;
    private final Object largeRead = new Object();
    private final LongAdder diskReads = new LongAdder();

    Reader(Catalog catalog, Executor io, Inspector inspector, long mostBytes) {
        this.mostBytes = mostBytes;
        this.catalog = catalog;
        this.io = io;
        this.inspector = inspector;
    }

    long diskReads() {
        return diskReads.sum();
    }

    CompletableFuture<Page> read(Query query, Part part, Loop loop) {
        var barren = new Barren();
        try {
            return completedFuture(
                    attempt(query, part, isLookup(query) ? Access.LOOKUP_IN_CACHE : Access.SCAN_IN_CACHE, barren));
        } catch (CacheMiss _) {
            diskReads.increment();
            var page = new CompletableFuture<Page>();
            io.execute(() -> loop.execute(readFromDisk(query, part, barren, page)));
            return page;
        } catch (RuntimeException failure) {
            return failedFuture(failure);
        }
    }

    /** Paging through a wide partition is a scan too. */
    private static boolean isLookup(Query query) {
        return query.scope() instanceof Scope.Key && query.after() == null;
    }

    /** Returns the task that completes the future. */
    private Runnable readFromDisk(Query query, Part part, Barren barren, CompletableFuture<Page> future) {
        try {
            Page page = waitingFor(query, part, barren);
            return () -> future.complete(page);
        } catch (RuntimeException | OutOfMemoryError failure) {
            return () -> future.completeExceptionally(failure);
        }
    }

    /** Reads of large rows take turns, since the heap affords one. */
    private Page waitingFor(Query query, Part part, Barren barren) {
        LongFunction<Access> access = isLookup(query) ? Access::lookup : Access::scan;
        try {
            return attempt(query, part, access.apply(mostBytes / 16), barren);
        } catch (RowsTooLargeException _) {
            synchronized (largeRead) {
                return attempt(query, part, access.apply(mostBytes), barren);
            }
        }
    }

    private Page attempt(Query query, Part part, Access access, Barren barren) {
        StoredTable table = catalog.get(query.table());
        if (table == null) {
            throw new NoSuchTableException(query.table());
        }
        try (StoredTable.Lease lease = table.lease()) {
            if (lease == null) {
                throw table.isDropped()
                        ? new NoSuchTableException(query.table())
                        : new IllegalStateException("the store is closed");
            }
            Sources sources =
                    part == Part.WHOLE ? lease.sources() : lease.sources().salvaged(part == Part.READABLE);
            return switch (query.scope()) {
                case Scope.Key(PartitionKey key) -> lookUp(key, query, table, sources, access, barren);
                case Scope.Range(TokenRange tokens) -> scan(tokens, query, table, sources, access);
            };
        } catch (DamagedFileException damage) {
            inspector.suspect(table, damage.file());
            throw damage;
        }
    }

    private static Page lookUp(
            PartitionKey key, Query query, StoredTable table, Sources sources, Access access, Barren barren) {
        for (Loss loss : sources.losses()) {
            if (loss.tokens().contains(key.token())) {
                throw new LostDataException(loss);
            }
        }
        long token = key.token().value();
        var versions = new Versions(query, key);
        for (Unflushed unflushed : sources.memtables()) {
            unflushed.memtable().find(token, versions::add);
        }
        List<Run> runs = sources.runs();
        barren.keepIfOf(runs);
        for (int i = 0; i < runs.size(); i++) {
            SsTable file = barren.has(i) ? null : runs.get(i).fileFor(token);
            if (file != null && versions.lookIn(file, access) == Versions.Outcome.FILTERED_OUT) {
                barren.add(i);
            }
        }
        Purge purge = purge(query, table, sources);
        Page copied = purge == null ? versions.copied() : null;
        Page page = copied != null ? copied : collect(query, versions.merged(), purge);
        table.activity().read(versions.filesRead());
        return page;
    }

    /** A page leaves out what may be purged, so that replicas give the same whether or not they have got round to it. */
    private static @Nullable Purge purge(Query query, StoredTable table, Sources sources) {
        long before =
                Math.min(sources.purgeHorizon(), query.now() - table.settings().graceSeconds());
        for (Run run : sources.runs()) {
            if (run.hasDeathBefore(before) && !table.settings().unreplicated()) {
                return Purge.ofWholeTable(before);
            }
        }
        return null;
    }

    private static Page collect(Query query, Cursor<Partition> merged, @Nullable Purge purge) {
        return Page.collect(query, purge == null ? merged : purge.from(merged));
    }

    /** The page ends before the first lost token, so a scan gets as far as it can. */
    private static Page scan(TokenRange tokens, Query query, StoredTable table, Sources sources, Access access) {
        long lowest = query.lowestKey().token().value();
        long highest = tokens.end().value();
        for (Loss loss : sources.losses()) {
            for (TokenRange lost : loss.tokens().ranges()) {
                if (lowest <= Math.min(highest, lost.end().value())
                        && lost.start().value() < highest) {
                    if (lost.start().value() < lowest) {
                        throw new LostDataException(loss);
                    }
                    highest = lost.start().value();
                }
            }
        }
        var sound = new TokenRange(tokens.start(), new Token(highest));
        Query narrowed = query.within(sound);
        List<Cursor<Partition>> cursors = new ArrayList<>();
        sources.memtables()
                .forEach(unflushed -> cursors.add(unflushed.memtable().scan(narrowed)));
        sources.runs().forEach(run -> cursors.add(run.scan(narrowed, access)));
        Page page = collect(narrowed, Merge.partitions(cursors, query.direction()), purge(query, table, sources));
        return page.end() != null || sound.equals(tokens)
                ? page
                : new Page(page.data(), Position.past(sound.end(), query.direction()));
    }
}
