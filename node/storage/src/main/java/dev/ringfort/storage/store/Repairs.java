package dev.ringfort.storage.store;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Scheduler;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.sstable.Access;
import dev.ringfort.storage.sstable.DamagedFileException;
import dev.ringfort.storage.sstable.SsTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The store's part in repair, on a worker of its own that works a quarter of the time at most. Safe on any thread; no
 * public method waits.
 */
public final class Repairs {
    private static final int RESTS_PER_WORK = 3;
    private static final long LONGEST_REST_NANOS = Duration.ofSeconds(10).toNanos();

    /**
     * Why a table wants a round of repair.
     *
     * @param awaitsHorizon whether it has tombstones whose grace has passed, but that repair has not freed for purging
     */
    public record Need(TableId table, boolean unrepaired, boolean awaitsHorizon) {
        public void encode(Encoder out) {
            table.encode(out);
            out.bool(unrepaired).bool(awaitsHorizon);
        }

        public static Need decode(Decoder in) {
            return new Need(TableId.decode(in), in.bool(), in.bool());
        }
    }

    private final Catalog catalog;
    private final Rewriter rewriter;
    private final Compactor compactor;
    private final Inspector inspector;
    private final Maintenance.Flush flush;
    private final Scheduler scheduler;
    private final Clock clock;
    private final long readBytes;
    private final Loop worker;
    private final RepairWaits waits;

    /** The worker's own. */
    private long notBefore;

    Repairs(
            Catalog catalog,
            Rewriter rewriter,
            Compactor compactor,
            Inspector inspector,
            Maintenance.Flush flush,
            Scheduler scheduler,
            Clock clock,
            long readBytes) {
        this.readBytes = readBytes;
        this.catalog = catalog;
        this.rewriter = rewriter;
        this.compactor = compactor;
        this.inspector = inspector;
        this.flush = flush;
        this.scheduler = scheduler;
        this.clock = clock;
        worker = scheduler.newWorker("repair");
        waits = new RepairWaits(clock);
        notBefore = clock.nanos();
    }

    /** The longest that a table has waited for a round that covers all of it, since the store's opening at most. */
    public Duration longestWait() {
        reviewWaits();
        return waits.longest();
    }

    public List<Need> needs() {
        reviewWaits();
        return catalog.tables().stream()
                .map(table -> new Need(table.id(), isUnrepaired(table), awaitsHorizon(table)))
                .filter(need -> need.unrepaired() || need.awaitsHorizon())
                .toList();
    }

    /** Flushes the table and cuts it there, which closes any earlier cut. */
    public CompletableFuture<Cut> cut(TableId id) {
        StoredTable table = catalog.get(id);
        if (table == null) {
            return failedFuture(new NoSuchTableException(id));
        }
        var cut = new AtomicReference<Cut>();
        return compactor
                .request(() -> flush.of((each, _) -> each.equals(table)), (_, upTo) -> {
                    cut.set(new Cut(table, upTo, this));
                    table.keepApart(cut.get());
                })
                .thenApply(_ -> requireNonNull(cut.get()));
    }

    /** Says that no write made before this second can still arrive. For a table without other replicas that is all it takes. */
    public void settledBefore(long second) {
        rewriter.settledBefore(second);
    }

    /** For after the rewriter has been stopped. Completes once the worker has let go of all files. */
    CompletableFuture<Void> stop() {
        return CompletableFuture.runAsync(() -> {}, worker);
    }

    Access newAccess() {
        return Access.scan(readBytes);
    }

    long purgeBefore(StoredTable table) {
        return rewriter.purgeBefore(table);
    }

    /** One worker does all of it in order, so nothing of a closed cut can slip into the next. */
    <T> CompletableFuture<T> work(Cut cut, StoredTable table, Supplier<T> task) {
        return CompletableFuture.supplyAsync(
                () -> {
                    if (rewriter.isStopped() || !table.isCutAt(cut)) {
                        throw new CancellationException("the repair has ended here");
                    }
                    scheduler.rest(Duration.ofNanos(Math.clamp(notBefore - clock.nanos(), 0, LONGEST_REST_NANOS)));
                    long start = clock.nanos();
                    try {
                        return task.get();
                    } catch (DamagedFileException damage) {
                        inspector.suspect(table, damage.file());
                        throw damage;
                    } finally {
                        notBefore = clock.nanos() + RESTS_PER_WORK * (clock.nanos() - start);
                    }
                },
                worker);
    }

    Run ingest(StoredTable table, Chunk data, LogPosition upTo) {
        WellFormed.check(data);
        Run run = rewriter.add(table, data, upTo);
        compactor.wake();
        return run;
    }

    CompletableFuture<Void> mark(StoredTable table, Predicate<Run> cut, TokenSet tokens, long purgeHorizon) {
        if (tokens.isEmpty() && purgeHorizon <= table.sources().purgeHorizon()) {
            return Futures.done();
        }
        return compactor.request(() -> completedFuture(LogPosition.START), (_, _) -> {
            List<Run> replaced = new ArrayList<>();
            List<Run> successors = new ArrayList<>();
            for (Run run : table.sources().runs().stream().filter(cut).toList()) {
                Run rest = rewriter.without(table, run, tokens);
                if (!rest.equals(run)) {
                    Run repaired = rest.isEmpty() ? run : rewriter.without(table, run, tokens.rest());
                    replaced.add(run);
                    successors.addAll(List.of(rest, repaired.asRepaired()));
                }
            }
            if (!replaced.isEmpty() || purgeHorizon > table.sources().purgeHorizon()) {
                rewriter.commit(
                        table,
                        List.of(),
                        sources -> sources.replacing(replaced, successors).purgedBefore(purgeHorizon));
            }
            if (table.sources().runs().stream().filter(cut).allMatch(Run::repaired)) {
                waits.end(table.id());
            }
        });
    }

    private void reviewWaits() {
        waits.review(catalog.tables().stream()
                .filter(Repairs::isUnrepaired)
                .map(StoredTable::id)
                .collect(Collectors.toSet()));
    }

    private static boolean isUnrepaired(StoredTable table) {
        Sources sources = table.sources();
        return (!sources.memtables().isEmpty() && !table.settings().unreplicated())
                || sources.runs().stream().anyMatch(run -> !run.repaired());
    }

    private boolean awaitsHorizon(StoredTable table) {
        long graceEnd = clock.seconds() - table.settings().graceSeconds();
        long horizon = table.sources().purgeHorizon();
        return !table.settings().unreplicated()
                && horizon < graceEnd
                && table.sources()
                        .files()
                        .map(SsTable::contents)
                        .anyMatch(contents -> contents.firstDeath() < graceEnd
                                && horizon <= Math.max(contents.firstDeath(), contents.lastDeath()));
    }
}
