package dev.ringfort.cluster.coordination;

import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.replica.ReadRequest;
import dev.ringfort.cluster.replica.Reply;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One asking of enough replicas for a page. A replica that fails or is slow is replaced by another, if there is one.
 * Only its loop may touch it.
 */
final class ReadRound implements Speculation.Watched {
    record Answer(Owner replica, Reply reply) {}

    private final Messenger messenger;
    private final Stamp routedBy;
    private final Query query;
    private final Tally tally;
    private final List<Answer> answers = new ArrayList<>(3);
    private final CompletableFuture<List<Answer>> outcome = new CompletableFuture<>();
    private boolean dataPresent;

    ReadRound(Messenger messenger, Stamp routedBy, Query query, Tally tally) {
        this.messenger = messenger;
        this.routedBy = routedBy;
        this.query = query;
        this.tally = tally;
    }

    /**
     * Completes with answers that meet the level, of which at least one is data.
     *
     * @param digests whether all but the nearest replica are asked only for a digest
     */
    CompletableFuture<List<Answer>> send(boolean digests, Speculation speculation) {
        List<Owner> contacts = tally.enlistEnough(true);
        // The nearest may be this node, which answers before returning, so the others are sent on their way first.
        for (int i = contacts.size() - 1; i >= 0; i--) {
            ask(contacts.get(i), digests && i > 0);
        }
        if (!outcome.isDone() && tally.hasIdle()) {
            speculation.watch(this);
        }
        return outcome;
    }

    @Override
    public boolean isDone() {
        return outcome.isDone();
    }

    /** Stops counting on the replicas that have not answered yet. */
    @Override
    public void speculate() {
        tally.enlistEnough(false).forEach(replica -> ask(replica, false));
    }

    private void ask(Owner replica, boolean digestOnly) {
        Futures.then(
                messenger.ask(replica.id(), ReadRequest.VERB, new ReadRequest(routedBy, query, digestOnly)),
                reply -> answered(replica, reply),
                failure -> failed(replica, failure));
    }

    private void answered(Owner replica, Reply reply) {
        if (outcome.isDone()) {
            return;
        }
        if (reply instanceof Reply.Outdated(Stamp newer)) {
            outcome.completeExceptionally(new OutdatedRoute(newer, tally.readFailure(dataPresent)));
            return;
        }
        answers.add(new Answer(replica, reply));
        dataPresent |= reply instanceof Reply.Data;
        tally.answered(replica);
        settle();
    }

    private void failed(Owner replica, Throwable failure) {
        if (!outcome.isDone()) {
            tally.failed(replica, failure);
            tally.enlistEnough(true).forEach(substitute -> ask(substitute, false));
            settle();
        }
    }

    private void settle() {
        if (dataPresent && tally.isMet()) {
            outcome.complete(answers);
        } else if (!tally.awaitsAny()) {
            outcome.completeExceptionally(tally.readFailure(dataPresent));
        }
    }
}
