package dev.ringfort.cluster.metadatalog;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Lineage;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.ReplicaMap;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Scheduler;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.Store;
import dev.ringfort.storage.store.TableSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The newest metadata that this node has. A version is on disk before anything acts on it, so a node never goes back
 * on an epoch by restarting. Safe on any thread.
 */
public final class LocalMetadata {
    private final MetadataFile file;
    private final HostId self;
    private final Location location;
    private final Store store;
    private final Loop writer;
    private final Loop control;
    private final BiConsumer<@Nullable Metadata, Metadata> onChange;
    private volatile @Nullable Placement current;
    private volatile boolean unwritten;
    private volatile Consumer<Lineage> mayFollow = _ -> {};

    /** What the store was last told. The writer's own. */
    private Map<TableId, TableSettings> settings = Map.of();

    // The writer's own, like the next.
    private final Leftovers leftovers;

    /** Completes once no version is waiting for data to be dropped. */
    private CompletableFuture<Void> clearing = Futures.done();

    /** Tells {@code onChange}, on the control loop, of the version before and after each change. */
    public LocalMetadata(
            MetadataFile file,
            HostId self,
            Location location,
            Store store,
            Scheduler scheduler,
            BiConsumer<@Nullable Metadata, Metadata> onChange) {
        this.file = file;
        this.self = self;
        this.location = location;
        this.store = store;
        this.leftovers = new Leftovers(self);
        this.writer = scheduler.newWorker("metadata");
        this.control = scheduler.controlLoop();
        this.onChange = onChange;
        this.current = file.read()
                .map(stored -> new Placement(stored, self, location, null))
                .orElse(null);
        if (current != null) {
            settings = settingsUnder(current);
            store.setTables(settings);
        }
    }

    public Optional<Metadata> find() {
        return Optional.ofNullable(current).map(Placement::metadata);
    }

    /** Only for callers that know that there is metadata. */
    public Placement placement() {
        return requireNonNull(current, "this node has no metadata yet");
    }

    public Epoch epoch() {
        Placement placement = current;
        return placement == null ? Epoch.NONE : placement.metadata().epoch();
    }

    /** The original one while there is no metadata. */
    Lineage lineage() {
        Placement placement = current;
        return placement == null ? Lineage.ORIGINAL : placement.metadata().lineage();
    }

    /** Whether a newer version is being written, or could not be. */
    boolean hasUnwritten() {
        return unwritten;
    }

    int departures() {
        Placement placement = current;
        return placement == null ? 0 : placement.metadata().departed().size();
    }

    /** The check runs before metadata of another generation is adopted, and prevents that by throwing. */
    void beforeFollowing(Consumer<Lineage> check) {
        mayFollow = check;
    }

    /**
     * Starts some work on the current placement, which stays current until that has begun. It does not start between a drop
     * and the version that the drop is for, since it might put back what was dropped.
     */
    public <T extends @Nullable Object> CompletableFuture<T> whileUnchanged(
            Function<Placement, CompletableFuture<T>> work) {
        return Futures.done()
                .thenComposeAsync(
                        _ -> clearing.isDone()
                                ? work.apply(placement())
                                : clearing.thenCompose(_ -> whileUnchanged(work)),
                        writer);
    }

    /**
     * Drops what this node does not hold, and gives the placement that it went by. That stays current until the drop has
     * begun, or writes to a regained range could be dropped.
     *
     * @param drain completes once the writes that were let in under earlier placements are in the store
     */
    public CompletableFuture<Placement> cleanUp(Supplier<CompletableFuture<Void>> drain) {
        Placement drained = placement();
        return drain.get()
                .thenCompose(_ -> whileUnchanged(
                        placement -> retainOnly(placement.tables().keySet(), table -> placement.heldBy(table, self))
                                .thenApply(_ -> placement)))
                .thenApplyAsync(
                        placement -> {
                            if (drained.isOfSameStepAs(placement())) {
                                leftovers.cleanedUp();
                            }
                            return placement;
                        },
                        writer);
    }

    /** Adopts committed metadata unless it is old news. Completes on the control loop, after the listener has heard. */
    CompletableFuture<Void> install(Bytes encoded) {
        return Futures.done()
                .thenComposeAsync(_ -> consider(encoded, null), writer)
                .whenCompleteAsync((_, _) -> {}, control);
    }

    private Map<TableId, TableSettings> settingsUnder(Placement placement) {
        Map<ReplicaMap, Boolean> alone = new HashMap<>();
        Map<TableId, TableSettings> all = new TreeMap<>();
        for (Table table : placement.metadata().schema().stored()) {
            boolean unreplicated =
                    alone.computeIfAbsent(requireNonNull(placement.of(table.id())), map -> map.isHeldAloneBy(self));
            all.put(table.id(), TableSettings.of(table, unreplicated));
        }
        return all;
    }

    /** @param cleared the placement under which what this version needs dropped has been dropped */
    private CompletableFuture<Void> consider(Bytes encoded, @Nullable Placement cleared) {
        Placement before = current;
        if (before != null) {
            var heading = Metadata.Heading.of(encoded);
            if (!heading.supersedes(before.metadata())) {
                return Futures.done();
            }
            if (heading.lineage().id() != lineage().id()) {
                mayFollow.accept(heading.lineage());
            }
        }
        var after = new Placement(Metadata.fromBytes(encoded), self, location, before);
        Map<TableId, TokenSet> stale = before == null || before.equals(cleared) || before.isOfSameStepAs(after)
                ? Map.of()
                : leftovers.inTheWay(before, after);
        if (stale.isEmpty()) {
            adopt(encoded, before, after);
            return Futures.done();
        }
        CompletableFuture<Void> adopted = retainOnly(
                        stale.keySet(),
                        table -> requireNonNull(stale.get(table)).rest())
                .thenComposeAsync(_ -> consider(encoded, before), writer);
        clearing = Futures.all(List.of(clearing, adopted)).exceptionally(_ -> null);
        return adopted;
    }

    private CompletableFuture<Void> retainOnly(Set<TableId> tables, Function<TableId, TokenSet> kept) {
        return Futures.all(tables.stream()
                .map(table -> store.maintenance().retainOnly(table, kept.apply(table)))
                .toList());
    }

    private void adopt(Bytes encoded, @Nullable Placement before, Placement after) {
        unwritten = true;
        file.write(encoded);
        unwritten = false;
        // The store has every table that a request can be routed to, under the old version as under the new. And it
        // stops taking writes for repaired before any can be routed to a second replica.
        Map<TableId, TableSettings> tables = settingsUnder(after);
        Map<TableId, TableSettings> either = new TreeMap<>(settings);
        either.putAll(tables);
        store.setTables(either);
        current = after;
        if (before != null && !before.isOfSameStepAs(after)) {
            leftovers.ended(before);
        }
        store.setTables(tables);
        settings = tables;
        control.execute(() -> onChange.accept(before == null ? null : before.metadata(), after.metadata()));
    }
}
