package dev.ringfort.cluster.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Handler;
import dev.ringfort.cluster.messaging.Nothing;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.MetadataExchange;
import dev.ringfort.cluster.replica.Floors;
import dev.ringfort.cluster.replica.Intake;
import dev.ringfort.cluster.replica.Reply;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.Cut;
import dev.ringfort.storage.store.Repairs;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A replica's side of repair. It takes part in one round on a table at a time, since what one round sends could slip
 * unseen into what another marks as repaired. Safe on any thread.
 */
public final class Participant {
    private static final Duration LOOK_EVERY = Duration.ofSeconds(10);

    /** A conductor that lives sends a mark more often. A round that began late, from a stalled link, blocks others this long. */
    private static final int LOOKS_TO_EXPIRE = 3;

    private static final class Open {
        final Calls.Session session;
        final HostId conductor;
        final Epoch placement;
        final long cutId;
        final CompletableFuture<Cut> cut;
        int idleLooks;

        Open(Calls.Begin begin, Epoch placement, long cutId, CompletableFuture<Cut> cut) {
            this.session = begin.session();
            this.conductor = begin.conductor().holder();
            this.placement = placement;
            this.cutId = cutId;
            this.cut = cut;
        }
    }

    private final Switchboard switchboard;
    private final Intake intake;
    private final Repairs repairs;
    private final LocalMetadata local;
    private final MetadataExchange exchange;
    private final Peers peers;
    private final Floors floors;
    private final Clock clock;
    private final AtomicLong calls = new AtomicLong();
    private final AtomicLong marks = new AtomicLong();
    private final Map<TableId, Open> open = new TreeMap<>();

    public Participant(
            Switchboard switchboard,
            Intake intake,
            LocalMetadata local,
            MetadataExchange exchange,
            Peers peers,
            Floors floors,
            Clock clock) {
        this.switchboard = switchboard;
        this.intake = intake;
        this.repairs = intake.store().repairs();
        this.local = local;
        this.exchange = exchange;
        this.peers = peers;
        this.floors = floors;
        this.clock = clock;
    }

    public void answer() {
        switchboard.handle(Calls.SURVEY, (_, _) -> {
            calls.incrementAndGet();
            return completedFuture(repairs.needs());
        });
        switchboard.handle(Calls.SYNC, (span, loop) -> new Comparison(switchboard.messenger(loop), span).run());
        handle(
                Calls.BEGIN,
                (begin, loop) -> exchange.catchUp(begin.conductor(), loop).thenCompose(_ -> begin(begin)));
        handle(
                Calls.HASH,
                (hash, _) ->
                        cutOf(hash.session()).thenCompose(cut -> cut.hash(hash.view(), hash.ranges(), hash.parts())));
        handle(
                Calls.FETCH,
                (fetch, _) -> cutOf(fetch.session())
                        .thenCompose(cut -> cut.page(fetch.view(), fetch.tokens(), fetch.after()))
                        .thenApply(
                                page -> fetch.digestOnly() ? new Reply.Digest(page.digest()) : new Reply.Data(page)));
        handle(
                Calls.MEND,
                (mend, _) -> cutOf(mend.session(), mend.cutId())
                        .thenCompose(cut -> cut.mend(mend.data()))
                        .thenApply(_ -> Nothing.NOTHING));
        handle(Calls.MARK, (mark, _) -> mark(mark).thenApply(_ -> Nothing.NOTHING));
    }

    /** Goes up for as long as some conductor looks after this node. */
    long callsFromConductors() {
        return calls.get();
    }

    public long marks() {
        return marks.get();
    }

    public void start() {
        switchboard.controlMessenger().loop().schedule(LOOK_EVERY, this::expire);
    }

    private <Q, A> void handle(Verb<Q, A> verb, Handler<Q, A> handler) {
        switchboard.handle(
                verb, (question, loop) -> handler.answer(question, loop).whenCompleteAsync((_, _) -> {}, loop));
    }

    private synchronized CompletableFuture<Calls.Begun> begin(Calls.Begin begin) {
        Metadata metadata = local.placement().metadata();
        if ((metadata.move() != null) != begin.forMove()
                || begin.conductor().epoch().isBefore(metadata.placementEpoch())) {
            return failedFuture(CallException.refused("data is moving"));
        }
        TableId table = begin.session().table();
        Open earlier = open.get(table);
        if (earlier != null && earlier.session.equals(begin.session())) {
            return failedFuture(CallException.refused("the round has begun already"));
        }
        if (earlier != null
                && earlier.placement.equals(metadata.placementEpoch())
                && !earlier.conductor.equals(begin.conductor().holder())
                && isUp(earlier.conductor)) {
            return failedFuture(CallException.refused("another node is repairing the table"));
        }
        end(table);
        long floor = floors.lowest(metadata); // Before the cut, which then has all that was let in under it.
        var begun = new Open(
                begin,
                metadata.placementEpoch(),
                clock.nanos(),
                intake.drained().thenCompose(_ -> repairs.cut(table)));
        open.put(table, begun);
        return begun.cut.thenApply(cut -> new Calls.Begun(
                begun.cutId,
                floor,
                cut.purgedBefore(),
                begin.ranges().stream().map(cut::sizeOf).toList()));
    }

    private synchronized CompletableFuture<Void> mark(Calls.Mark mark) {
        calls.incrementAndGet();
        Open current = open.get(mark.session().table());
        CompletableFuture<Void> marked = cutOf(mark.session(), mark.cutId())
                .thenCompose(cut -> cut.markRepaired(mark.repaired(), mark.purgeHorizon()))
                .thenRun(marks::incrementAndGet);
        if (!mark.last() || current == null || !current.session.equals(mark.session())) {
            return marked;
        }
        open.remove(mark.session().table());
        return marked.whenComplete((_, _) -> close(current));
    }

    /** For a change, which is right only for the very cut that was compared. */
    private synchronized CompletableFuture<Cut> cutOf(Calls.Session session, long cutId) {
        Open current = open.get(session.table());
        return current != null && current.cutId == cutId ? cutOf(session) : ended();
    }

    private synchronized CompletableFuture<Cut> cutOf(Calls.Session session) {
        Open current = open.get(session.table());
        if (current == null
                || !current.session.equals(session)
                || !current.placement.equals(local.placement().metadata().placementEpoch())) {
            return ended();
        }
        current.idleLooks = 0;
        return current.cut;
    }

    private <T> CompletableFuture<T> ended() {
        return failedFuture(new IllegalStateException("the round has ended on " + switchboard.self()));
    }

    private synchronized void expire() {
        start();
        for (Open each : List.copyOf(open.values())) {
            if (++each.idleLooks > LOOKS_TO_EXPIRE || !isUp(each.conductor)) {
                end(each.session.table());
            }
        }
    }

    private void end(TableId table) {
        Optional.ofNullable(open.remove(table)).ifPresent(Participant::close);
    }

    private static void close(Open ended) {
        Futures.forget(ended.cut.thenAccept(Cut::close));
    }

    private boolean isUp(HostId id) {
        return id.equals(switchboard.self()) || peers.isUp(id);
    }
}
