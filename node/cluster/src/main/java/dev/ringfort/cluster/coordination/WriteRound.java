package dev.ringfort.cluster.coordination;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Messenger;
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

/** One sending of a mutation to every replica that is up. Only its loop may touch it. */
final class WriteRound {
    private final Messenger messenger;
    private final WriteRequest request;
    private final Tally tally;
    private final Consumer<OutdatedRoute> whenLate;
    private final CompletableFuture<Void> outcome = new CompletableFuture<>();
    private boolean outdated;

    /** Tells {@code whenLate} if a replica refuses the route after the others have met the level. */
    WriteRound(Messenger messenger, WriteRequest request, Tally tally, Consumer<OutdatedRoute> whenLate) {
        this.messenger = messenger;
        this.request = request;
        this.tally = tally;
        this.whenLate = whenLate;
    }

    /** Completes as soon as the level is met. A write crosses to each other datacenter once, and fans out there. */
    CompletableFuture<Void> send(String here) {
        Map<String, List<Owner>> abroad = new TreeMap<>();
        for (Owner replica : tally.enlistAll()) {
            String datacenter = replica.location().datacenter();
            if (datacenter.equals(here)) {
                await(replica, ask(replica));
            } else {
                abroad.computeIfAbsent(datacenter, _ -> new ArrayList<>()).add(replica);
            }
        }
        abroad.values().forEach(this::relay);
        return outcome;
    }

    private void relay(List<Owner> replicas) {
        List<HostId> others = replicas.stream().skip(1).map(Owner::id).toList();
        List<CompletableFuture<Reply>> replies =
                messenger.askThrough(replicas.getFirst().id(), others, WriteRequest.VERB, request);
        await(replicas.getFirst(), replies.getFirst());
        for (int i = 1; i < replicas.size(); i++) {
            Owner replica = replicas.get(i);
            // A dead relay must not cost the replicas behind it their copy.
            await(
                    replica,
                    replies.get(i)
                            .exceptionallyCompose(failure -> CallException.is(CallException.Reason.FAILED, failure)
                                    ? failedFuture(failure)
                                    : ask(replica)));
        }
    }

    private CompletableFuture<Reply> ask(Owner replica) {
        return messenger.ask(replica.id(), WriteRequest.VERB, request);
    }

    private void await(Owner replica, CompletableFuture<Reply> reply) {
        Futures.then(reply, answer -> answered(replica, answer), failure -> {
            tally.failed(replica, failure);
            settle();
        });
    }

    private void answered(Owner replica, Reply reply) {
        if (reply instanceof Reply.Outdated(Stamp newer)) {
            var route = new OutdatedRoute(newer, tally.writeFailure());
            if (!outdated && !outcome.completeExceptionally(route)) {
                whenLate.accept(route);
            }
            outdated = true;
            return;
        }
        tally.answered(replica);
        settle();
    }

    private void settle() {
        if (tally.isMet()) {
            outcome.complete(null);
        } else if (!tally.awaitsAny()) {
            outcome.completeExceptionally(tally.writeFailure());
        }
    }
}
