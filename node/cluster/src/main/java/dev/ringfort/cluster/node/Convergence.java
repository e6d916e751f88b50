package dev.ringfort.cluster.node;

import dev.ringfort.cluster.coordination.LoopCoordinator;
import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.handoff.BatchLog;
import dev.ringfort.cluster.handoff.Finisher;
import dev.ringfort.cluster.handoff.HintDelivery;
import dev.ringfort.cluster.handoff.HintStore;
import dev.ringfort.cluster.healing.Healer;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.MetadataExchange;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.repair.Conductor;
import dev.ringfort.cluster.repair.Outcome;
import dev.ringfort.cluster.repair.Participant;
import dev.ringfort.cluster.replica.Floors;
import dev.ringfort.cluster.replica.Intake;
import dev.ringfort.cluster.view.Findings;
import dev.ringfort.cluster.view.Steward;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.Loss;
import dev.ringfort.storage.store.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parts of a node that bring replicas together after a write has missed some. Safe on any thread. */
public final class Convergence {
    private final Ports ports;
    private final Store store;
    private final LocalMetadata local;
    private final Floors floors;
    private final HintStore hints;
    private final HintDelivery delivery;
    private final BatchLog batches;
    private final Finisher proposals;
    private final Participant participant;
    private final Conductor conductor;
    private final Healer healer;
    private final Steward steward;

    /** What it shares with the rest of the node. */
    record Shared(
            Switchboard switchboard,
            LocalMetadata local,
            MetadataExchange exchange,
            Peers peers,
            Floors floors,
            HintStore hints,
            Finisher proposals,
            Steward steward) {}

    /** Works on the given coordinator's loop. Waits for the disk. */
    Convergence(Shared shared, LoopCoordinator coordinator, Store store, Path batchFolder, Ports ports) {
        this.ports = ports;
        this.store = store;
        local = shared.local();
        floors = shared.floors();
        hints = shared.hints();
        proposals = shared.proposals();
        Switchboard switchboard = shared.switchboard();
        Messenger messenger = switchboard.messenger(coordinator.loop());
        delivery = new HintDelivery(switchboard.self(), hints, coordinator, local, shared.peers());
        batches = new BatchLog(batchFolder, ports, floors, coordinator, local);
        participant = new Participant(
                switchboard,
                new Intake(ports.scheduler().requestLoops(), store),
                local,
                shared.exchange(),
                shared.peers(),
                floors,
                ports.clock());
        conductor = new Conductor(switchboard.self(), messenger, local, shared.peers(), participant, ports);
        steward = shared.steward();
        healer = new Healer(
                switchboard.self(),
                messenger,
                local,
                shared.peers(),
                store.maintenance(),
                ports.clock(),
                steward::lost);
        local.find()
                .ifPresent(metadata -> metadata.schema()
                        .stored()
                        .forEach(table -> store.figures(table.id())
                                .ifPresent(figures -> floors.promise(figures.purgeHorizon()))));
        batches.answerOn(switchboard);
        participant.answer();
    }

    /** See {@link Conductor#repair}. */
    public CompletableFuture<List<Outcome>> repair(Set<TableId> tables, boolean full) {
        return conductor.repair(List.copyOf(new TreeSet<>(tables)), full);
    }

    public CompletableFuture<Optional<Outcome>> repairProgress() {
        return conductor.progress();
    }

    /** See {@link Healer#scrub}. The tables' journals are scrubbed too, or their transactions would go on failing. */
    public CompletableFuture<List<Loss>> scrub(Set<TableId> tables) {
        Placement placement = local.placement();
        return healer.scrub(tables.stream()
                .filter(table -> placement.of(table) != null)
                .flatMap(table -> Stream.of(table, placement.journalOf(table)))
                .collect(Collectors.toCollection(TreeSet::new)));
    }

    public CompletableFuture<Void> discardHints() {
        return hints.discard();
    }

    /** How old the oldest write is that the member may still send; zero until it has been heard. */
    public Duration floorAge(HostId member) {
        return Duration.ofSeconds(floors.of(member).age());
    }

    public Findings viewFindings() {
        return steward.findings();
    }

    public long hintBytes() {
        return hints.bytes();
    }

    /** Of the oldest hint; zero if there is none. */
    public Duration hintAge() {
        return Duration.ofSeconds(Math.max(0, ports.clock().seconds() - hints.oldest()));
    }

    /** Whether any hint or batch waits here. */
    boolean keepsWrites() {
        return Math.min(hints.oldest(), batches.oldest()) != Long.MAX_VALUE;
    }

    /** How often this process has recorded that data is repaired. */
    long repairMarks() {
        return participant.marks();
    }

    /** Nothing that the folder holds is sent or served any more, since its tombstones may be gone everywhere else. */
    CompletableFuture<Void> distrustFolder() {
        return Futures.all(List.of(hints.discard(), batches.discard()))
                .thenCompose(_ -> store.maintenance().distrust("the data folder was put back from an older copy"));
    }

    /** On the control loop. */
    void start() {
        tick();
        delivery.start();
        batches.start();
        proposals.start();
        participant.start();
        conductor.start();
        healer.start();
        steward.start();
    }

    void schemaChanged() {
        steward.schemaChanged();
    }

    void peerChanged(Peer before, Peer after) {
        if (after.up() && !before.up()) {
            conductor.peerCameUp();
            batches.peerCameUp();
            steward.peerCameUp();
        }
    }

    /** A node that is alone sends no write over a link, so only its batches and proposals can still arrive. */
    private void tick() {
        ports.scheduler().controlLoop().schedule(Floors.TICK, this::tick);
        long oldestKept = Math.min(Math.min(hints.oldest(), batches.oldest()), proposals.oldest());
        floors.advance(oldestKept);
        local.find()
                .ifPresent(metadata -> store.repairs()
                        .settledBefore(metadata.members().size() == 1 ? oldestKept : floors.lowest(metadata)));
    }
}
