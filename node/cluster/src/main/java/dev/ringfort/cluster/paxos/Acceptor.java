package dev.ringfort.cluster.paxos;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.replica.OwnReplica;
import dev.ringfort.cluster.replica.Replica;
import dev.ringfort.cluster.transaction.Journal;
import dev.ringfort.cluster.transaction.Snapshot;
import dev.ringfort.cluster.transaction.Turns;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Query;
import dev.ringfort.storage.store.Store;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Votes on ballots, one at a time for each partition. All that it must remember is in the journal. Safe on any thread. */
public final class Acceptor {
    private final String datacenter;
    private final Replica replica;
    private final Store store;
    private final OpenProposals open;
    private final Turns<Journal> turns = new Turns<>();

    public Acceptor(String datacenter, Replica replica, Store store, OpenProposals open) {
        this.datacenter = datacenter;
        this.replica = replica;
        this.store = store;
        this.open = open;
    }

    public void answerOn(Switchboard switchboard) {
        switchboard.handle(
                Motion.VERB,
                (motion, loop) -> turns.take(
                                motion.instance().journal(),
                                loop,
                                () -> vote(motion, new OwnReplica(replica, motion.origin(), loop)))
                        .exceptionallyCompose(failure -> Futures.cause(failure) instanceof OwnReplica.Outdated route
                                ? completedFuture(new Vote.Outdated(route.newer()))
                                : failedFuture(failure)));
    }

    private CompletableFuture<Vote> vote(Motion motion, OwnReplica own) {
        return switch (motion.step()) {
            case Motion.Prepare(List<Query> reads) ->
                ballots(motion, own)
                        .thenCompose(held -> motion.ballot() > held.promised()
                                ? promise(motion, reads, held.accepted(), own)
                                : outbid(held));
            case Motion.Accept accept ->
                ballots(motion, own)
                        .thenCompose(held -> motion.ballot() >= held.promised()
                                ? accept(motion, accept.proposal(), own)
                                : outbid(held));
            case Motion.Settle() -> accept(motion, null, own);
        };
    }

    /**
     * Both serial levels go by the same ballots, so they can be mixed within one datacenter. Those of other datacenters,
     * which repair brings here too, do not count. The horizon is read last, since it moves before anything is purged.
     */
    private CompletableFuture<Ballots> ballots(Motion motion, OwnReplica own) {
        Journal journal = motion.instance().journal();
        Query query = journal.query(
                List.of(new Instance(journal, Instance.EVERYWHERE).place(), new Instance(journal, datacenter).place()),
                0);
        Snapshot stored = own::read;
        return stored.readAll(query).thenApply(rows -> {
            Ballots held = Ballots.purgedBefore(store.purgeHorizon(journal.id()));
            for (Row row : Journal.rowsOf(rows)) {
                held = held.max(Ballots.of(row.cells()));
            }
            return held;
        });
    }

    private static CompletableFuture<Vote> promise(
            Motion motion, List<Query> reads, Accepted accepted, OwnReplica own) {
        Mutation promise = motion.instance()
                .mutation(Ballots.promising(motion.ballot(), motion.origin().madeAt()));
        return Futures.each(reads, own::read)
                .thenCompose(pages -> own.write(promise).thenApply(_ -> new Vote.Granted(accepted, pages)));
    }

    private CompletableFuture<Vote> accept(Motion motion, @Nullable Proposal proposal, OwnReplica own) {
        Instance instance = motion.instance();
        if (proposal != null) {
            open.add(instance, motion.ballot(), proposal.madeAt());
        }
        return own.write(instance.mutation(Ballots.accepting(
                        motion.ballot(), proposal, motion.origin().madeAt())))
                .thenApply(_ -> {
                    if (proposal == null) {
                        open.close(instance, motion.ballot());
                    }
                    return new Vote.Granted(Accepted.NOTHING, List.of());
                });
    }

    private static CompletableFuture<Vote> outbid(Ballots held) {
        return completedFuture(new Vote.Outbid(held.promised()));
    }
}
