package dev.ringfort.storage.store;

import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.request.SizeEstimate;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.memory.References;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One table's current sources. Safe on any thread; no method waits. */
final class StoredTable {
    /** Sources whose memory and files stay usable until it is closed. */
    record Lease(Sources sources, References users) implements AutoCloseable {
        static Lease of(Sources sources) {
            sources.references().forEach(References::acquire);
            return new Lease(sources, new References(() -> sources.references().forEach(References::release)));
        }

        @Override
        public void close() {
            users.release();
        }
    }

    private final TableId id;
    private final Activity activity = new Activity();
    private final AtomicReference<@Nullable Cut> cut = new AtomicReference<>();
    private volatile TableSettings settings;
    private volatile @Nullable Lease current;
    private volatile boolean dropped;

    /** The second before which its last sweep could purge. The compaction worker's own. */
    long sweptBefore = Long.MIN_VALUE;

    StoredTable(TableId id, TableSettings settings, Sources sources) {
        this.id = id;
        this.settings = settings;
        current = Lease.of(sources);
    }

    TableId id() {
        return id;
    }

    Activity activity() {
        return activity;
    }

    TableSettings settings() {
        return settings;
    }

    void configure(TableSettings next) {
        settings = next;
    }

    /** The runs that may be merged. One with a damaged file stays as it is until that has been replaced. */
    List<Run> soundRuns() {
        return sources().runs().stream().filter(run -> !run.isDamaged()).toList();
    }

    /** The merges that its strategy wants among the runs. */
    List<List<Run>> due(List<Run> runs) {
        return bySide(runs, settings.strategy()::due);
    }

    /** The largest sets of the runs that may be merged. */
    List<List<Run>> groups(List<Run> runs) {
        return bySide(runs, settings.strategy()::groups);
    }

    void keepApart(Cut next) {
        cut.set(next);
    }

    boolean isCutAt(Cut expected) {
        return expected.equals(cut.get());
    }

    void release(Cut ended) {
        cut.compareAndSet(ended, null);
    }

    private List<List<Run>> bySide(List<Run> runs, Function<List<Run>, List<List<Run>>> choose) {
        Cut open = cut.get();
        return open == null
                ? choose.apply(runs)
                : runs.stream().collect(Collectors.partitioningBy(open::includes)).values().stream()
                        .flatMap(side -> choose.apply(side).stream())
                        .toList();
    }

    SizeEstimate estimate(TokenRange range) {
        return sources()
                .pieces()
                .filter(piece -> piece.tokens().overlaps(range))
                .map(piece -> piece.file().estimate(piece.tokens().within(range)))
                .reduce(SizeEstimate.NOTHING, SizeEstimate::plus);
    }

    boolean isDropped() {
        return dropped;
    }

    void markDropped() {
        dropped = true;
    }

    /** To be looked at, but not read from: that needs a {@link #lease}. */
    Sources sources() {
        Lease lease = current;
        return lease == null ? Sources.NONE : lease.sources();
    }

    /** Null once the table is retired. */
    @Nullable
    Lease lease() {
        Lease lease = current;
        while (lease != null && !lease.users().tryAcquire()) {
            lease = current;
        }
        return lease;
    }

    /** Does nothing once the table is retired. */
    synchronized void change(UnaryOperator<Sources> change) {
        Lease before = current;
        if (before != null) {
            current = Lease.of(change.apply(before.sources()));
            before.close();
        }
    }

    /** Lets go of the sources for good. */
    synchronized void retire() {
        Lease before = current;
        current = null;
        if (before != null) {
            before.close();
        }
    }
}
