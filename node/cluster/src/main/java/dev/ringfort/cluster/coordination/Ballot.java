package dev.ringfort.cluster.coordination;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.paxos.Accepted;
import dev.ringfort.cluster.paxos.Instance;
import dev.ringfort.cluster.paxos.Motion;
import dev.ringfort.cluster.paxos.Proposal;
import dev.ringfort.cluster.paxos.Vote;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.cluster.transaction.Snapshot;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Query;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one ballot of Paxos, all under one placement. While a range moves, each needs a quorum of the old replicas
 * and one of the new. Only the request's loop may touch it.
 *
 * @param serial QUORUM or LOCAL_QUORUM
 */
record Ballot(
        Proposer.Means means, Origin origin, Replicas replicas, Consistency serial, Instance instance, long number) {
    /**
     * What a quorum's promises say.
     *
     * @param open a proposal that may have been chosen, and must be finished before the snapshot means anything
     */
    record Promise(@Nullable Proposal open, Snapshot snapshot) {}

    CompletableFuture<Promise> prepare(List<Query> reads) {
        return poll(new Motion.Prepare(reads)).thenApply(answers -> {
            Accepted latest = answers.stream()
                    .map(answer -> answer.vote().accepted())
                    .reduce(Accepted::max)
                    .orElseThrow();
            List<Vote.Granted> whole = answers.stream()
                    .filter(answer -> replicas.readers().nodes().contains(answer.acceptor()))
                    .map(Poll.Answer::vote)
                    .toList();
            return new Promise(latest.open(), query -> {
                int index = reads.indexOf(query);
                return index >= 0 && agree(whole, latest, index)
                        ? completedFuture(whole.getFirst().pages().get(index))
                        : means.reader().read(query, serial);
            });
        });
    }

    /** Once this completes the proposal is chosen, and no earlier ballot's can be. */
    CompletableFuture<Void> accept(@Nullable Proposal proposal) {
        return poll(new Motion.Accept(proposal)).thenAccept(_ -> {});
    }

    /** Writes a chosen proposal to a quorum, and then tells the acceptors so. Runs {@code whenMet} as soon as the level is. */
    CompletableFuture<Void> commit(Proposal chosen, Consistency level, Runnable whenMet) {
        return means.writing()
                .commit(chosen.mutation(), origin.madeAt(), serial, level, whenMet)
                .thenRun(() -> Futures.forget(Futures.attempt(() -> poll(new Motion.Settle()))));
    }

    /** An acceptor that did not know the latest ballot to be finished may have read before its writes had arrived. */
    private static boolean agree(List<Vote.Granted> votes, Accepted latest, int index) {
        return votes.stream()
                .allMatch(vote -> vote.accepted().equals(latest)
                        && vote.pages()
                                .get(index)
                                .equals(votes.getFirst().pages().get(index)));
    }

    private CompletableFuture<List<Poll.Answer>> poll(Motion.Step step) {
        return means.dispatcher().poll(new Motion(origin, instance, number, step), replicas, serial);
    }
}
