package dev.ringfort.cluster.coordination;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.paxos.Accepted;
import dev.ringfort.cluster.paxos.Instance;
import dev.ringfort.cluster.paxos.Motion;
import dev.ringfort.cluster.paxos.Proposal;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.cluster.transaction.Snapshot;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Page;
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
            Accepted latest = latestOf(answers);
            return new Promise(latest.open(), query -> {
                int index = reads.indexOf(query);
                Page agreed = index < 0 ? null : agreedPage(answers, latest, index);
                return agreed != null ? completedFuture(agreed) : means.reader().read(query, serial);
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

    private static Accepted latestOf(List<Poll.Answer> answers) {
        Accepted latest = answers.getFirst().vote().accepted();
        for (Poll.Answer answer : answers) {
            latest = latest.max(answer.vote().accepted());
        }
        return latest;
    }

    /**
     * Only acceptors that serve reads have the whole partition. One that did not know the latest ballot to be finished may
     * have read before its writes had arrived.
     */
    private @Nullable Page agreedPage(List<Poll.Answer> answers, Accepted latest, int index) {
        Page agreed = null;
        for (Poll.Answer answer : answers) {
            if (replicas.readers().nodes().contains(answer.acceptor())) {
                Page page = answer.vote().pages().get(index);
                if (!answer.vote().accepted().equals(latest) || (agreed != null && !page.equals(agreed))) {
                    return null;
                }
                agreed = page;
            }
        }
        return agreed;
    }

    private CompletableFuture<List<Poll.Answer>> poll(Motion.Step step) {
        return means.dispatcher().poll(new Motion(origin, instance, number, step), replicas, serial);
    }
}
