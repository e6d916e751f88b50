package dev.ringfort.cluster.handoff;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.LoopCoordinator;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.paxos.Accepted;
import dev.ringfort.cluster.paxos.Ballots;
import dev.ringfort.cluster.paxos.Instance;
import dev.ringfort.cluster.paxos.OpenProposals;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.ReplicaMap;
import dev.ringfort.cluster.transaction.Journal;
import dev.ringfort.cluster.transaction.Look;
import dev.ringfort.cluster.transaction.Snapshot;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.Part;
import dev.ringfort.storage.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finishes the proposals that their coordinators have left open here, so that none takes effect long after its time or
 * stays in the journal for good. Only the coordinator's loop may touch it, unless a method says otherwise.
 */
public final class Finisher {
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);

    /** By then a coordinator that lives has finished or given up. */
    private static final int LOOKS_BEFORE_FINISHING = 6;

    private static final int AT_ONCE = 16;

    private final HostId self;
    private final String datacenter;
    private final OpenProposals open;
    private final LoopCoordinator coordinator;
    private final LocalMetadata local;
    private final Store store;
    private final Snapshot stored;

    /** The placement under which the journals were last searched. */
    private @Nullable Placement searched;

    private volatile boolean searching;

    public Finisher(
            HostId self,
            String datacenter,
            OpenProposals open,
            LoopCoordinator coordinator,
            LocalMetadata local,
            Store store) {
        this.self = self;
        this.datacenter = datacenter;
        this.open = open;
        this.coordinator = coordinator;
        this.local = local;
        this.store = store;
        stored = query -> store.read(query, Part.WHOLE, coordinator.loop());
    }

    /** On any thread. */
    public void start() {
        coordinator.loop().execute(this::look);
    }

    /** The second from which the oldest open proposal may date. On any thread. */
    public long oldest() {
        return searching ? 0 : open.oldest();
    }

    private void look() {
        Runnable again = () -> coordinator.loop().schedule(LOOK_EVERY, this::look);
        if (local.find().isEmpty()) {
            again.run();
            return;
        }
        Futures.then(
                searchIfNeeded(local.placement()).thenCompose(_ -> finishOverdue()),
                _ -> again.run(),
                _ -> again.run());
    }

    private CompletableFuture<Void> finishOverdue() {
        return Futures.inTurn(
                coordinator.loop(),
                open.look(LOOKS_BEFORE_FINISHING).stream()
                        .gather(Gatherers.windowFixed(AT_ONCE))
                        .toList(),
                some -> Futures.all(some.stream()
                                .map(overdue -> Futures.attempt(() -> finish(overdue)))
                                .toList())
                        .exceptionally(_ -> null));
    }

    /** Proposals come with the disk at a start, and with the data in a move. A search that fails is made again. */
    private CompletableFuture<Void> searchIfNeeded(Placement placement) {
        if (placement.metadata().isRestoring()) {
            // The journals are still arriving, and what is open in them must hold purging back.
            searching = true;
            searched = null;
            return Futures.done();
        }
        if (searched != null
                && Objects.equals(
                        searched.metadata().restoration(), placement.metadata().restoration())
                && (searched.isOfSameStepAs(placement) || !hasGained(searched, placement))) {
            searched = placement;
            return Futures.done();
        }
        searching = true;
        return Futures.inTurn(coordinator.loop(), journals(placement), this::search)
                .handle((_, failure) -> {
                    searched = failure == null ? placement : searched;
                    searching = false;
                    return null;
                });
    }

    /** A newcomer holds its tokens from the start of a move, but has their data only later. */
    private boolean hasGained(Placement before, Placement now) {
        return before.newcomers().contains(self)
                || journals(now).stream()
                        .anyMatch(journal -> before.of(journal) != null
                                && !now.heldBy(journal, self)
                                        .minus(before.heldBy(journal, self))
                                        .isEmpty());
    }

    private static List<TableId> journals(Placement placement) {
        return placement.metadata().schema().keyspaces().values().stream()
                .flatMap(keyspace -> Stream.ofNullable(keyspace.journal()))
                .toList();
    }

    private CompletableFuture<Void> search(TableId journal) {
        var next = new AtomicReference<>(new Query(
                journal,
                new Scope.Range(TokenRange.ALL),
                List.of(Journal.Kind.BALLOTS.slice()),
                Direction.FORWARD,
                null,
                Integer.MAX_VALUE,
                0));
        return Futures.repeat(
                coordinator.loop(),
                () -> stored.read(next.get()).thenApply(page -> {
                    Cursor<Partition> partitions = page.data().partitions();
                    for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
                        note(journal, partition);
                    }
                    if (page.end() != null) {
                        next.set(next.get().resumed(page.end(), Integer.MAX_VALUE));
                    }
                    return page.end() != null;
                }));
    }

    /** What another datacenter has left open under LOCAL_SERIAL is for its own nodes to finish. */
    private void note(TableId journal, Partition partition) {
        for (Row row : Journal.rowsOf(partition)) {
            var heading = Journal.Heading.of(row.place());
            var instance = new Instance(
                    new Journal(journal, heading.table(), partition.key()),
                    heading.name().asUtf8());
            Accepted accepted = Ballots.of(row.cells()).accepted();
            if (accepted.open() != null
                    && (!instance.isLocal() || instance.realm().equals(datacenter))) {
                open.add(instance, accepted.ballot(), accepted.open().madeAt());
            }
        }
    }

    /** Any later ballot applies the proposal or rules it out, and closes it on this node as on the others. */
    private CompletableFuture<Void> finish(OpenProposals.Overdue overdue) {
        Instance instance = overdue.instance();
        Journal journal = instance.journal();
        Placement placement = local.placement();
        ReplicaMap map = placement.of(journal.id());
        if (map == null || !map.at(journal.key().token()).includes(self)) {
            open.close(instance, overdue.ballot());
            return Futures.done();
        }
        if (placement.of(journal.table()) == null) {
            return store.write(instance.settling(overdue.ballot(), 0), coordinator.loop())
                    .thenRun(() -> open.close(instance, overdue.ballot()));
        }
        if (!placement.metadata().isFullMember(self)) {
            return Futures.done();
        }
        Consistency quorum = instance.isLocal() ? Consistency.LOCAL_QUORUM : Consistency.QUORUM;
        return coordinator
                .transact(new Look(journal.table(), journal.key(), List.of()), null, quorum, quorum)
                .thenAccept(_ -> {});
    }
}
