package dev.ringfort.storage.store;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.port.Clock;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Piece;
import dev.ringfort.storage.compaction.Purge;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.fragment.FragmentReader;
import dev.ringfort.storage.memory.References;
import dev.ringfort.storage.sstable.Access;
import dev.ringfort.storage.sstable.Excerpt;
import dev.ringfort.storage.sstable.FileDraft;
import dev.ringfort.storage.sstable.SsTable;
import dev.ringfort.storage.sstable.SsTableFolder;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes new files of a table's runs, and changes which pieces count. For the compaction worker only, unless a method says otherwise. */
final class Rewriter {
    /**
     * The next file of a merge.
     *
     * @param file null if the merge gave nothing
     * @param reached all tokens up to this one have been merged
     * @param purgeHorizon zero unless something was purged
     */
    record Step(@Nullable SsTable file, Token reached, long purgeHorizon) {}

    private static final double LEAST_SHARE_OF_EXCERPT = 0.9;

    private final Catalog catalog;
    private final SsTableFolder folder;
    private final Room room;
    private final Indexing indexing;
    private final Pace pace;
    private final Clock clock;
    private volatile boolean stopped;
    private volatile long settledBefore;

    Rewriter(Catalog catalog, SsTableFolder folder, Room room, Indexing indexing, Pace pace, Clock clock) {
        this.catalog = catalog;
        this.folder = folder;
        this.room = room;
        this.indexing = indexing;
        this.pace = pace;
        this.clock = clock;
    }

    /** Makes all work, present and future, end with a {@link CancellationException}. On any thread. */
    void stop() {
        stopped = true;
    }

    boolean isStopped() {
        return stopped;
    }

    /** On any thread. */
    void settledBefore(long second) {
        settledBefore = second;
    }

    /** On any thread. */
    long purgeBefore(StoredTable table) {
        TableSettings settings = table.settings();
        return Math.min(
                clock.seconds() - settings.graceSeconds(),
                Math.max(table.sources().purgeHorizon(), settings.unreplicated() ? settledBefore : 0));
    }

    /** Makes an unrepaired run of the data. Since it removes nothing, repair's worker may call it too. */
    Run add(StoredTable table, Chunk data, LogPosition upTo) {
        if (!room.isFreeFor(data.bytes().length())) {
            throw new WriteRefusedException(room.complaint());
        }
        return add(table, data.partitions(), upTo);
    }

    /** The same for any amount, for which the caller has found room. */
    Run add(StoredTable table, Cursor<Partition> partitions, LogPosition upTo) {
        TableSettings settings = table.settings();
        List<SsTable> files = folder.writeAll(
                new SsTableFolder.Order(
                        table.id(), settings.packing(), room.fileBytes(settings), () -> checkpoint(table)),
                partitions);
        var run = new Run(files.stream().map(Piece::of).toList(), upTo, false);
        commit(table, files, sources -> sources.replacing(List.of(), List.of(run)));
        return run;
    }

    /** Merges the runs, which are all repaired or all not, from their first token until one file is full. */
    Step mergeNext(StoredTable table, List<Run> runs) {
        long before = purgeBefore(table);
        var purge = new Purge(before, key -> new Elsewhere(table, runs).oldestIn(key));
        return holding(table, () -> {
            Cursor<Partition> merged = merged(runs);
            Cursor<Partition> kept = mayPurge(runs, before) ? purge.from(merged) : merged;
            Partition first = kept.next();
            SsTableFolder.Written written =
                    first == null ? new SsTableFolder.Written(null, null) : folder.writeOne(order(table), first, kept);
            Token reached = written.next() == null
                    ? Token.MAX
                    : new Token(written.next().key().token().value() - 1);
            return new Step(written.file(), reached, purge.purgedAny() ? before : 0);
        });
    }

    /** Puts what counts of a file into new ones, so that it can go. */
    void replace(StoredTable table, SsTable file) {
        for (Run run : table.sources().runs()) {
            List<Piece> pieces = run.pieces().stream()
                    .filter(piece -> piece.file().equals(file))
                    .toList();
            if (!pieces.isEmpty()) {
                List<SsTable> files = holding(
                        table,
                        () -> folder.writeAll(
                                order(table),
                                Cursor.concat(pieces, piece -> piece.scan(FragmentReader.EVERYTHING, Access.DISK))));
                // A run has the pieces of one file side by side, so no other lies within the new ones.
                List<Piece> replaced = Stream.concat(
                                run.pieces().stream()
                                        .filter(piece -> !piece.file().equals(file)),
                                files.stream().map(Piece::of))
                        .sorted(Comparator.comparing(piece -> piece.tokens().start()))
                        .toList();
                var successor = new Run(replaced, run.upTo(), run.repaired());
                commit(table, files, sources -> sources.replacing(List.of(run), List.of(successor)));
            }
        }
    }

    /** Like {@link #replace}, but copies whole sections unless those would hold much that does not count. */
    void trim(StoredTable table, SsTable file) {
        List<Run> runs = table.sources().runs();
        TokenSet counted = Run.tokensByFile(runs).get(file);
        if (counted == null) {
            return;
        }
        var excerpt = new Excerpt(file, counted);
        if (excerpt.bytes() * LEAST_SHARE_OF_EXCERPT > file.share(counted) * file.bytes()) {
            replace(table, file);
            return;
        }
        SsTable copy = holding(table, () -> copy(table, excerpt));
        List<Run> successors = runs.stream()
                .map(run -> run.with(piece -> piece.file().equals(file)
                        ? Piece.of(copy).within(TokenSet.of(piece.tokens()))
                        : List.of(piece)))
                .toList();
        commit(table, List.of(copy), sources -> sources.replacing(runs, successors));
    }

    /** Puts into runs of their own what can still be read of some damaged tokens in a file. */
    void salvage(StoredTable table, SsTable file, TokenSet tokens) {
        for (Run run : table.sources().runs()) {
            Run damaged = run.with(piece -> piece.file().equals(file) ? piece.within(tokens) : List.of());
            List<SsTable> files = damaged.isEmpty()
                    ? List.of()
                    : holding(
                            table,
                            () -> folder.writeAll(
                                    order(table),
                                    Cursor.concat(damaged.pieces(), piece -> file.salvage(piece.tokens()))));
            if (!files.isEmpty()) {
                var saved = new Run(files.stream().map(Piece::of).toList(), run.upTo(), run.repaired());
                commit(table, files, sources -> sources.replacing(List.of(), List.of(saved)));
            }
        }
    }

    /** The run without the tokens, and without pieces that this leaves empty. It is the same run if it has none of them. */
    Run without(StoredTable table, Run run, TokenSet tokens) {
        TokenSet rest = tokens.rest();
        return holding(
                table,
                () -> run.with(piece -> piece.within(tokens).stream().anyMatch(Piece::mayHoldData)
                        ? piece.within(rest).stream().filter(Piece::mayHoldData).toList()
                        : List.of(piece)));
    }

    void index(Indexing.Task task) {
        Runnable checkpoint = order(task.table()).checkpoint();
        holding(task.table(), () -> {
            indexing.run(task, checkpoint);
            return task;
        });
    }

    /** Does nothing once the store is closing, as its tables may then look empty. */
    void commit(StoredTable table, List<SsTable> written, UnaryOperator<Sources> effect) {
        indexing.cover(table, written, () -> checkpoint(table));
        if (stopped) {
            written.forEach(SsTableFolder::discard);
            checkpoint(table);
        }
        catalog.commit(List.of(new Catalog.Change(table, written, effect)));
        written.forEach(file -> table.activity().compactedBytes.addAndGet(file.bytes()));
    }

    private SsTable copy(StoredTable table, Excerpt excerpt) {
        Runnable checkpoint = order(table).checkpoint();
        try (FileDraft draft = folder.newDraft()) {
            for (int crate = 0; crate < excerpt.crates(); crate++) {
                checkpoint.run();
                requireRoom(0);
                draft.add(excerpt.crate(crate));
            }
            return draft.finish(table.id());
        }
    }

    private SsTableFolder.Order order(StoredTable table) {
        TableSettings settings = table.settings();
        long fileBytes = room.fileBytes(settings);
        requireRoom(fileBytes);
        pace.startStint();
        return new SsTableFolder.Order(table.id(), settings.packing(), fileBytes, () -> {
            checkpoint(table);
            // A wide partition makes a file of any size.
            if (pace.giveWay()) {
                requireRoom(fileBytes / 2);
            }
        });
    }

    private void requireRoom(long fileBytes) {
        if (!room.isFreeForFile(fileBytes)) {
            throw new WriteRefusedException(room.complaint());
        }
    }

    /** Holds the files alone: a lease would also keep the table's memtables, and so make writes wait for the work. */
    @CanIgnoreReturnValue
    private <T> T holding(StoredTable table, Supplier<T> work) {
        List<References> held = table.sources()
                .files()
                .map(SsTable::references)
                .filter(References::tryAcquire)
                .toList();
        try {
            checkpoint(table); // Only this worker removes files, unless the table is dropped or the store closed.
            return work.get();
        } finally {
            held.forEach(References::release);
        }
    }

    private void checkpoint(StoredTable table) {
        if (stopped || table.isDropped()) {
            throw new CancellationException(stopped ? "the store is closing" : "the table was dropped");
        }
    }

    static Cursor<Partition> merged(List<Run> runs) {
        return Merge.partitions(
                runs.stream()
                        .map(run -> run.scan(FragmentReader.EVERYTHING, Access.DISK))
                        .toList(),
                Direction.FORWARD);
    }

    private static boolean mayPurge(List<Run> runs, long before) {
        return runs.getFirst().repaired() && runs.stream().anyMatch(run -> run.hasDeathBefore(before));
    }
}
