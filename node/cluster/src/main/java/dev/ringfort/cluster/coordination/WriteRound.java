package dev.ringfort.cluster.coordination;

import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.replica.Reply;
import dev.ringfort.cluster.replica.WriteRequest;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.port.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One sending of a mutation to every replica that is up. It crosses to each other datacenter once, and a relay there
 * passes it on. A replica that is down or does not answer gets a hint. Only its loop may touch it.
 */
final class WriteRound implements Speculation.Watched {
    private final Messenger messenger;
    private final WriteRequest request;
    private final Tally tally;
    private final Hints hints;
    private final @Nullable Upkeep upkeep;
    private final Consumer<OutdatedRoute> whenLate;
    private final CompletableFuture<Void> outcome = new CompletableFuture<>();

    /** The replicas that have been asked only through a relay, and have not answered. */
    private final List<Owner> behindRelays = new ArrayList<>();

    /** The hints that may stand in for an answer, as they do at ANY. */
    private final List<CompletableFuture<Boolean>> standIns = new ArrayList<>();

    private boolean outdated;

    /** Tells {@code whenLate} if a replica refuses the route after the others have met the level. */
    WriteRound(
            Messenger messenger,
            WriteRequest request,
            Tally tally,
            Hints hints,
            @Nullable Upkeep upkeep,
            Consumer<OutdatedRoute> whenLate) {
        this.upkeep = upkeep;
        this.hints = hints;
        this.messenger = messenger;
        this.request = request;
        this.tally = tally;
        this.whenLate = whenLate;
    }

    /** Completes as soon as the level is met. */
    CompletableFuture<Void> send(String here, Speculation speculation) {
        tally.forEachDown(this::hint);
        Map<String, List<Owner>> abroad = new TreeMap<>();
        for (Owner replica : tally.enlistAll()) {
            String datacenter = replica.location().datacenter();
            if (datacenter.equals(here)) {
                askDirectly(replica);
            } else {
                abroad.computeIfAbsent(datacenter, _ -> new ArrayList<>()).add(replica);
            }
        }
        abroad.values().forEach(this::relay);
        if (!behindRelays.isEmpty()) {
            speculation.watch(this);
        }
        settle();
        return outcome;
    }

    @Override
    public boolean isDone() {
        return outcome.isDone();
    }

    /** Goes around the relays. */
    @Override
    public void speculate() {
        List.copyOf(behindRelays).forEach(this::bypassRelay);
    }

    private void relay(List<Owner> replicas) {
        List<Owner> others = replicas.subList(1, replicas.size());
        behindRelays.addAll(others);
        List<CompletableFuture<Reply>> replies = messenger.askThrough(
                replicas.getFirst().id(), others.stream().map(Owner::id).toList(), verb(), request);
        await(replicas.getFirst(), replies.getFirst());
        for (int i = 0; i < others.size(); i++) {
            Owner replica = others.get(i);
            // A dead relay must not cost the replicas behind it their copy.
            Futures.then(replies.get(i + 1), reply -> answered(replica, reply), _ -> bypassRelay(replica));
        }
    }

    private void bypassRelay(Owner replica) {
        if (behindRelays.remove(replica)) {
            askDirectly(replica);
        }
    }

    private void askDirectly(Owner replica) {
        await(replica, messenger.ask(replica.id(), verb(), request));
    }

    private void await(Owner replica, CompletableFuture<Reply> reply) {
        Futures.then(reply, answer -> answered(replica, answer), failure -> {
            tally.failed(replica, failure);
            // A replica that refuses has no room for a hint either, and this node's own disk is no better for one.
            if (!tally.hasAnswered(replica)
                    && !CallException.is(CallException.Reason.REFUSED, failure)
                    && !replica.id().equals(request.origin().routedBy().holder())) {
                hint(replica);
            }
            settle();
        });
    }

    private void answered(Owner replica, Reply reply) {
        behindRelays.remove(replica);
        if (reply instanceof Reply.Outdated(Stamp newer)) {
            var route = new OutdatedRoute(newer, tally.writeFailure());
            if (!outdated && !outcome.completeExceptionally(route)) {
                whenLate.accept(route);
            }
            outdated = true;
            return;
        }
        if (upkeep != null && reply instanceof Reply.TooWide) {
            await(
                    replica,
                    upkeep.afterSweep().thenCompose(swept -> messenger.ask(replica.id(), WriteRequest.VERB, swept)));
            return;
        }
        if (upkeep != null && reply instanceof Reply.Replaced replaced) {
            upkeep.heard(replaced);
        }
        tally.answered(replica);
        settle();
    }

    private Verb<WriteRequest, Reply> verb() {
        return upkeep == null ? WriteRequest.VERB : WriteRequest.REPLACE;
    }

    private void settle() {
        if (tally.isMet()) {
            outcome.complete(null);
        } else if (!tally.awaitsAny() && standIns.isEmpty()) {
            outcome.completeExceptionally(tally.writeFailure());
        } else if (!tally.awaitsAny()) {
            Futures.forget(Futures.all(standIns).thenRunAsync(this::settleByHints, messenger.loop()));
        }
    }

    private void settleByHints() {
        if (standIns.stream().anyMatch(kept -> kept.getNow(false))) {
            outcome.complete(null);
        } else {
            outcome.completeExceptionally(tally.writeFailure());
        }
    }

    private void hint(Owner replica) {
        CompletableFuture<Boolean> kept = hints.keep(replica.id(), request);
        if (tally.level() == Consistency.ANY) {
            standIns.add(kept);
        }
    }
}
