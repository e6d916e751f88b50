package dev.ringfort.cluster.coordination;

import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.paxos.Motion;
import dev.ringfort.cluster.paxos.Vote;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.port.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One asking of a partition's acceptors. It ends at their quorum, or at the first objection. Only its loop may touch it. */
final class Poll {
    record Answer(Owner acceptor, Vote.Granted vote) {}

    /** Some acceptor has promised a ballot that is no lower. */
    static final class Outbid extends RuntimeException {
        final long promised;

        Outbid(long promised) {
            super("outbid by ballot " + promised, null, false, false);
            this.promised = promised;
        }
    }

    private final Tally tally;
    private final List<Answer> answers = new ArrayList<>(3);
    private final CompletableFuture<List<Answer>> outcome = new CompletableFuture<>();

    Poll(Tally tally) {
        this.tally = tally;
    }

    CompletableFuture<List<Answer>> send(Messenger messenger, Motion motion) {
        for (Owner acceptor : tally.enlistAll().reversed()) {
            Futures.then(
                    messenger.ask(acceptor.id(), Motion.VERB, motion), vote -> answered(acceptor, vote), failure -> {
                        tally.failed(acceptor, failure);
                        settle();
                    });
        }
        return outcome;
    }

    private void answered(Owner acceptor, Vote vote) {
        switch (vote) {
            case Vote.Outbid(long promised) -> outcome.completeExceptionally(new Outbid(promised));
            case Vote.Outdated(Stamp newer) ->
                outcome.completeExceptionally(new OutdatedRoute(newer, tally.writeFailure()));
            case Vote.Granted granted -> {
                answers.add(new Answer(acceptor, granted));
                tally.answered(acceptor);
                settle();
            }
        }
    }

    private void settle() {
        if (tally.isMet()) {
            outcome.complete(List.copyOf(answers));
        } else if (!tally.awaitsAny()) {
            outcome.completeExceptionally(tally.writeFailure());
        }
    }
}
