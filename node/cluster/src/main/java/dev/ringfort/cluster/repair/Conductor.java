package dev.ringfort.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.messaging.Nothing;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.ReplicaMap;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.Repairs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Runs rounds of repair, one at a time: those that are asked for, and, on the lowest member that is up, those that are
 * due anywhere in the cluster. All progress is in the replicas' manifests, so any node can take over at any time. Only
 * the messenger's loop may touch it, unless a method says otherwise.
 */
public final class Conductor {
    private static final Logger LOG = LoggerFactory.getLogger(Conductor.class);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(3);

    /** How often a round that was asked for waits for another node's to end. */
    private static final int MOST_TRIES = 600;

    /** Where some links are broken, the member that this node defers to may itself defer to one that cannot reach it. */
    private static final int LOOKS_TO_STEP_IN = 20;

    private final HostId self;
    private final Messenger messenger;
    private final LocalMetadata local;
    private final Peers peers;
    private final Participant participant;
    private final Clock clock;
    private final RandomGenerator random;
    private final Map<TableId, Schedule> schedules = new HashMap<>();
    private CompletableFuture<Void> lastInLine = Futures.done();
    private int returns;
    private long callsSeen;
    private int looksUnvisited;

    /** Whether a replica has come back since the last survey. */
    private boolean anyBack = true;

    private volatile @Nullable Round current;

    public Conductor(
            HostId self, Messenger messenger, LocalMetadata local, Peers peers, Participant participant, Ports ports) {
        this.participant = participant;
        this.self = self;
        this.messenger = messenger;
        this.local = local;
        this.peers = peers;
        this.clock = ports.clock();
        this.random = ports.random();
    }

    /** On any thread. */
    public void start() {
        messenger.loop().schedule(LOOK_EVERY, this::look);
    }

    /** On any thread. */
    public void peerCameUp() {
        messenger.loop().execute(() -> {
            anyBack = true;
            returns++;
            schedules.values().forEach(schedule -> schedule.horizon.startOver());
        });
    }

    /** Repairs the tables now, against whichever replicas are up. On any thread. */
    public CompletableFuture<List<Outcome>> repair(List<TableId> tables, boolean full) {
        List<Outcome> outcomes = new ArrayList<>();
        return Futures.inTurn(
                        messenger.loop(),
                        tables,
                        table -> insist(table, full, MOST_TRIES).thenAccept(outcomes::add))
                .thenApply(_ -> outcomes);
    }

    /** Of the round that this node is running. On any thread. */
    public CompletableFuture<Optional<Outcome>> progress() {
        return CompletableFuture.supplyAsync(() -> Optional.ofNullable(current).map(Round::outcome), messenger.loop());
    }

    private void look() {
        Optional<Metadata> metadata = local.find().filter(found -> found.move() == null);
        List<HostId> up = metadata.stream()
                .flatMap(found -> found.members().keySet().stream().filter(found::isFullMember))
                .filter(this::isUp)
                .toList();
        looksUnvisited = participant.callsFromConductors() == callsSeen ? looksUnvisited + 1 : 0;
        callsSeen = participant.callsFromConductors();
        if (!up.contains(self) || !(up.getFirst().equals(self) || looksUnvisited > LOOKS_TO_STEP_IN)) {
            anyBack = true; // Whoever takes over does not know what the one before has missed.
            start();
            return;
        }
        boolean allUp = metadata.orElseThrow().readMembers().size() == up.size();
        Futures.then(survey(up).thenCompose(needs -> runWhatIsDue(needs, allUp)), _ -> start(), failure -> {
            LOG.error("Repair failed, and starts over", failure);
            start();
        });
    }

    private CompletableFuture<Collection<Repairs.Need>> survey(List<HostId> members) {
        boolean urgent = anyBack;
        anyBack = false;
        SortedMap<TableId, Repairs.Need> needs = new TreeMap<>();
        return Futures.all(members.stream()
                        .map(member -> messenger
                                .ask(member, Calls.SURVEY, Nothing.NOTHING)
                                .thenAccept(found ->
                                        found.forEach(need -> needs.merge(need.table(), need, Conductor::either))))
                        .toList())
                .handle((_, failure) -> {
                    anyBack |= urgent && failure != null;
                    schedules.keySet().retainAll(local.placement().tables().keySet());
                    needs.keySet().stream()
                            .map(this::scheduleOf)
                            .filter(_ -> urgent)
                            .forEach(Schedule::hasten);
                    return needs.values();
                });
    }

    /** Rests as long as each round took, unless a replica is catching up. One that comes back meanwhile goes first. */
    private CompletableFuture<Void> runWhatIsDue(Collection<Repairs.Need> needs, boolean allUp) {
        int returnsBefore = returns;
        List<TableId> due = needs.stream()
                .filter(need -> scheduleOf(need.table()).isDue(need, allUp, clock.nanos()))
                .map(Repairs.Need::table)
                .sorted(Comparator.comparing(table -> !scheduleOf(table).isUrgent()))
                .toList();
        return Futures.inTurn(messenger.loop(), due, table -> {
            Schedule schedule = scheduleOf(table);
            boolean urgent = schedule.isUrgent();
            if (returns != returnsBefore && !urgent) {
                return Futures.done();
            }
            long start = clock.nanos();
            Round.Reach reach = schedule.begin(start);
            return run(table, reach).thenCompose(round -> {
                schedule.end(reach, round, clock.nanos());
                return Futures.after(
                        Duration.ofNanos(urgent ? 0 : Math.min(clock.nanos() - start, LOOK_EVERY.toNanos())),
                        messenger.loop());
            });
        });
    }

    private CompletableFuture<Outcome> insist(TableId table, boolean full, int tries) {
        return run(table, new Round.Reach(true, full, false)).thenCompose(round -> {
            if (round.isEmpty()) {
                return completedFuture(new Outcome(table, 0, 0, 0, "the table has been dropped or truncated"));
            }
            boolean waits = round.get().wasRefused()
                    && tries > 1
                    && local.placement().metadata().move() == null;
            return waits
                    ? Futures.after(Duration.ofMillis(500 + random.nextInt(1000)), messenger.loop())
                            .thenCompose(_ -> insist(table, full, tries - 1))
                    : completedFuture(round.get().outcome());
        });
    }

    /** Once this node's earlier rounds have ended. Gives nothing if the table is gone. */
    private CompletableFuture<Optional<Round>> run(TableId table, Round.Reach reach) {
        CompletableFuture<Optional<Round>> ran = lastInLine.thenCompose(_ -> runNow(table, reach));
        lastInLine = ran.<@Nullable Void>handle((_, _) -> null).thenAccept(_ -> current = null);
        return ran;
    }

    private CompletableFuture<Optional<Round>> runNow(TableId table, Round.Reach reach) {
        Placement placement = local.placement();
        ReplicaMap map = placement.of(table);
        if (map == null) {
            return completedFuture(Optional.empty());
        }
        var stamp = new Stamp(self, placement.metadata().epoch());
        var round = new Round(
                messenger, stamp, new Calls.Session(table, random.nextLong()), reach, map.ranges(), this::isUp);
        current = round;
        Horizon horizon = scheduleOf(table).horizon;
        return round.run(floor -> horizon.afterCompleteRound(floor, clock.seconds()))
                .thenApply(_ -> {
                    Outcome outcome = round.outcome();
                    LOG.atLevel(round.hasFailed() && !round.wasRefused() ? Level.INFO : Level.DEBUG)
                            .log("A round of repair has ended: {}", outcome);
                    return Optional.of(round);
                });
    }

    private Schedule scheduleOf(TableId table) {
        return schedules.computeIfAbsent(table, _ -> new Schedule(clock.nanos()));
    }

    private boolean isUp(HostId id) {
        return id.equals(self) || peers.isUp(id);
    }

    private static Repairs.Need either(Repairs.Need a, Repairs.Need b) {
        return new Repairs.Need(a.table(), a.unrepaired() || b.unrepaired(), a.awaitsHorizon() || b.awaitsHorizon());
    }
}
