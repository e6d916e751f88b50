package dev.ringfort.storage.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Piece;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.sstable.DamagedFileException;
import dev.ringfort.storage.sstable.SsTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What can be asked of a store besides reads and writes. Safe on any thread; no method waits. */
public final class Maintenance {
    private static final Logger LOG = LoggerFactory.getLogger(Maintenance.class);

    /** Flushes the chosen memtables and all that were sealed before, and gives the position that it did so at. */
    interface Flush {
        CompletableFuture<LogPosition> of(BiPredicate<StoredTable, Unflushed> chosen);
    }

    private final Catalog catalog;
    private final Compactor compactor;
    private final Inspector inspector;
    private final Flush flush;

    /** The commit log has no damage from here on. */
    private final LogPosition soundFrom;

    Maintenance(Catalog catalog, Compactor compactor, Inspector inspector, Flush flush, LogPosition soundFrom) {
        this.catalog = catalog;
        this.compactor = compactor;
        this.inspector = inspector;
        this.flush = flush;
        this.soundFrom = soundFrom;
    }

    /** Completes once every write made so far to these tables is in an SSTable. */
    public CompletableFuture<Void> flush(Set<TableId> tables) {
        return flushAll(find(tables)).thenAccept(_ -> {});
    }

    /** Flushes the tables, and then writes all that each one holds again, in as few runs as can be. Fails if a loss keeps some out. */
    public CompletableFuture<Void> compact(Set<TableId> tables) {
        List<StoredTable> chosen = find(tables);
        List<CompletableFuture<Void>> merges = new ArrayList<>();
        return compactor
                .request(
                        () -> flushAll(chosen),
                        (_, upTo) -> chosen.forEach(table -> merges.add(compactor.mergeAll(table, upTo))))
                .thenCompose(_ -> Futures.all(merges))
                .thenRun(() -> chosen.stream()
                        .flatMap(table -> table.sources().losses().stream())
                        .findAny()
                        .ifPresent(loss -> {
                            throw new LostDataException(loss);
                        }));
    }

    /** Reads every block of the tables from the disk. Gives the damage that it found, and the losses known before. */
    public CompletableFuture<List<Loss>> verify(Set<TableId> tables) {
        return inspector.verify(find(tables));
    }

    /** Drops for good all that has been written to the table so far for other tokens. Later writes are kept. */
    public CompletableFuture<Void> retainOnly(TableId id, TokenSet owned) {
        StoredTable table = catalog.get(id);
        if (table == null) {
            return Futures.done();
        }
        TokenSet foreign = owned.rest();
        return compactor.request(() -> flush.of(holding(table, foreign)), (rewriter, upTo) -> {
            List<Piece> before = table.sources().pieces().toList();
            cut(rewriter, table, run -> !run.upTo().isAfter(upTo), foreign);
            Set<Piece> whole = table.sources().pieces().collect(Collectors.toSet());
            before.stream()
                    .filter(piece -> !whole.contains(piece) && !piece.file().isDamaged())
                    .map(Piece::file)
                    .distinct()
                    .forEach(file -> trim(rewriter, table, file));
        });
    }

    /**
     * Makes a loss of all tokens of the tables that have other replicas. Everything written so far counts as repaired,
     * so it is given to no other replica, and goes once the tokens are {@link #refilled}.
     */
    public CompletableFuture<Void> distrust(String cause) {
        List<StoredTable> tables = catalog.tables().stream()
                .filter(table -> !table.settings().unreplicated())
                .toList();
        return compactor.request(
                () -> flushAll(tables),
                (_, upTo) -> catalog.commit(tables.stream()
                        .map(table -> {
                            Loss loss = catalog.newLoss(table.id(), Loss.NO_FILE, TokenSet.ALL, cause);
                            return new Catalog.Change(table, List.of(), sources -> sources.distrusted(upTo, loss));
                        })
                        .toList()));
    }

    public List<Loss> losses() {
        return catalog.tables().stream()
                .flatMap(table -> table.sources().losses().stream())
                .toList();
    }

    /** Whether the table has a loss in the range. */
    public boolean hasLoss(TableId id, TokenRange range) {
        StoredTable table = catalog.get(id);
        return table != null
                && table.sources().losses().stream()
                        .anyMatch(loss -> loss.tokens().overlaps(range));
    }

    /**
     * Serves the tokens again, once all that an intact replica has of them has been written here. The repaired data for
     * them goes: a tombstone that hid some of it may have been lost here and purged everywhere else.
     */
    public CompletableFuture<Void> refilled(Loss loss, TokenSet tokens) {
        return settle(loss, tokens, true);
    }

    /** Serves the tokens again with what is left. Writes may be missing, and deleted rows may be back. */
    public CompletableFuture<Void> giveUp(Loss loss, TokenSet tokens) {
        return settle(loss, tokens, false);
    }

    /** For a damaged file of which all that counts can be read. */
    void replace(StoredTable table, SsTable file) {
        Futures.then(
                compactor.request(() -> completedFuture(soundFrom), (rewriter, _) -> replace(rewriter, table, file)),
                _ -> {},
                failure -> LOG.warn("A damaged file stays for now: {}", failure.getMessage()));
    }

    /**
     * The flush takes the start of a replay past any damage in the log, or the next start would find the loss again. It
     * also puts the refill in files, as what it replaces was: a new replica is sent only those.
     */
    private CompletableFuture<Void> settle(Loss loss, TokenSet tokens, boolean refilled) {
        StoredTable table = catalog.get(loss.table());
        if (table == null) {
            return Futures.done();
        }
        return compactor.request(
                () -> flush.of(holding(table, tokens).or((_, unflushed) -> soundFrom.isAfter(unflushed.since()))),
                (rewriter, _) -> {
                    if (table.sources().losses().stream().noneMatch(each -> each.serial() == loss.serial())) {
                        return;
                    }
                    Optional<SsTable> origin = table.sources()
                            .files()
                            .filter(file -> file.number() == loss.origin())
                            .findAny();
                    if (refilled) {
                        cut(rewriter, table, Run::repaired, tokens);
                    } else {
                        origin.ifPresent(file -> rewriter.salvage(table, file, tokens));
                    }
                    cutFromOrigin(rewriter, table, loss, tokens);
                    if (table.sources().lossOf(loss.origin()).isEmpty()) {
                        origin.ifPresent(file -> replace(table, file));
                    }
                });
    }

    private static BiPredicate<StoredTable, Unflushed> holding(StoredTable table, TokenSet tokens) {
        return (candidate, unflushed) ->
                candidate.equals(table) && tokens.ranges().stream().anyMatch(unflushed.memtable()::holdsAnyOf);
    }

    private static void cutFromOrigin(Rewriter rewriter, StoredTable table, Loss loss, TokenSet tokens) {
        List<Run> runs = table.sources().runs();
        List<Run> left = runs.stream()
                .map(run -> run.with(
                        piece -> piece.file().number() == loss.origin() ? piece.within(tokens.rest()) : List.of(piece)))
                .toList();
        rewriter.commit(
                table, List.of(), sources -> sources.replacing(runs, left).settling(loss, tokens));
    }

    private static void cut(Rewriter rewriter, StoredTable table, Predicate<Run> chosen, TokenSet tokens) {
        List<Run> runs = table.sources().runs().stream().filter(chosen).toList();
        List<Run> left =
                runs.stream().map(run -> rewriter.without(table, run, tokens)).toList();
        if (!left.equals(runs)) {
            rewriter.commit(table, List.of(), sources -> sources.replacing(runs, left));
        }
    }

    private void trim(Rewriter rewriter, StoredTable table, SsTable file) {
        try {
            rewriter.trim(table, file);
        } catch (DamagedFileException damage) {
            inspector.suspect(table, damage.file()); // Healing writes the file again, and so frees the space.
        }
    }

    private void replace(Rewriter rewriter, StoredTable table, SsTable file) {
        try {
            rewriter.replace(table, file);
        } catch (DamagedFileException damage) {
            inspector.suspect(table, damage.file());
            throw damage;
        }
    }

    private CompletableFuture<LogPosition> flushAll(List<StoredTable> tables) {
        Set<StoredTable> chosen = new HashSet<>(tables);
        return flush.of((table, _) -> chosen.contains(table));
    }

    private List<StoredTable> find(Set<TableId> ids) {
        return catalog.tables().stream()
                .filter(table -> ids.contains(table.id()))
                .toList();
    }
}
