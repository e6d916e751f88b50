package dev.ringfort.storage.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.index.Hits;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.TableId;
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
    /** It may be run again from the start, with another access. */
    private interface Reading<T> {
        T from(StoredTable table, Sources sources, Access access);
    }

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
        // Paging through a wide partition is a scan too.
        boolean isLookup = query.scope() instanceof Scope.Key && query.after() == null;
        return run(query.table(), isLookup, loop, (table, all, access) -> {
            Sources sources = part == Part.WHOLE ? all : all.salvaged(part == Part.READABLE);
            return switch (query.scope()) {
                case Scope.Key(PartitionKey key) -> lookUp(key, query, table, sources, access, barren);
                case Scope.Range(TokenRange tokens) -> scan(tokens, query, table, sources, access);
            };
        });
    }

    CompletableFuture<List<Hits>> search(Search search, Runnable rebuild, Loop loop) {
        return run(
                search.table(),
                true,
                loop,
                (table, sources, access) -> Searching.answer(search, table, sources, access, rebuild));
    }

    private <T> CompletableFuture<T> run(TableId table, boolean isLookup, Loop loop, Reading<T> reading) {
        try {
            return completedFuture(attempt(table, isLookup ? Access.LOOKUP_IN_CACHE : Access.SCAN_IN_CACHE, reading));
        } catch (CacheMiss _) {
            diskReads.increment();
            var answer = new CompletableFuture<T>();
            io.execute(
                    () -> loop.execute(readFromDisk(table, isLookup ? Access::lookup : Access::scan, reading, answer)));
            return answer;
        } catch (RuntimeException failure) {
            return failedFuture(failure);
        }
    }

    /** Returns the task that completes the future. */
    private <T> Runnable readFromDisk(
            TableId table, LongFunction<Access> access, Reading<T> reading, CompletableFuture<T> future) {
        try {
            T answer = waitingFor(table, access, reading);
            return () -> future.complete(answer);
        } catch (RuntimeException | OutOfMemoryError failure) {
            return () -> future.completeExceptionally(failure);
        }
    }

    /** Reads of large rows take turns, since the heap affords one. */
    private <T> T waitingFor(TableId table, LongFunction<Access> access, Reading<T> reading) {
        try {
            return attempt(table, access.apply(mostBytes / 16), reading);
        } catch (RowsTooLargeException _) {
            synchronized (largeRead) {
                return attempt(table, access.apply(mostBytes), reading);
            }
        }
    }

    private <T> T attempt(TableId id, Access access, Reading<T> reading) {
        StoredTable table = catalog.get(id);
        if (table == null) {
            throw new NoSuchTableException(id);
        }
        try (StoredTable.Lease lease = table.lease()) {
            if (lease == null) {
                throw table.isDropped()
                        ? new NoSuchTableException(id)
                        : new IllegalStateException("the store is closed");
            }
            return reading.from(table, lease.sources(), access);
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
