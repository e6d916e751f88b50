package dev.ringfort.cluster.coordination;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.replica.Floors;
import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.cluster.replica.OwnReplica;
import dev.ringfort.cluster.replica.Replica;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.cluster.transaction.Claim;
import dev.ringfort.cluster.transaction.Journal;
import dev.ringfort.cluster.transaction.Transaction;
import dev.ringfort.cluster.transaction.Turns;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Runs errands on this replica, one at a time for each partition. Its own disk gets the writes before any other, so it
 * always has the latest of its shards. Only its loop may touch it.
 */
record Leader(HostId self, Proposer.Means means, Replica replica, Floors floors, Turns<Journal> turns) {
    /** What is left to do once the turn is over. */
    private interface Spreading {
        CompletableFuture<Void> start();
    }

    CompletableFuture<LeadRequest.Answer> lead(LeadRequest request) {
        long deadline = means.clock().nanos() + Replica.TIMEOUT.toNanos();
        Stamp routedBy = request.origin().routedBy();
if (means.writing().local().epoch().isBefore(routedBy.epoch())) {
return means.writing().rerouting().exchange().catchUp(routedBy, means.loop()).thenCompose(_ -> lead(request));
}
Placement placement = means.writing().local().placement();
return placement.of(request.errand().table()) == null ? completedFuture(answer(LeadRequest.Verdict.OUTDATED, 0, 0)) : run(request, Journal.of(request.errand(), placement), deadline);
}

private CompletableFuture<LeadRequest.Answer> run(LeadRequest request, Journal journal, long deadline) {
        return turns.take(journal, means.loop(), () -> apply(request, journal, deadline))
                .thenCompose(Spreading::start)
                .thenApply(_ -> answer(LeadRequest.Verdict.DONE, 0, 0))
                .exceptionallyCompose(thrown -> switch (Futures.cause(thrown)) {
                    case OwnReplica.Outdated _, UnknownTableException _ ->
                        completedFuture(answer(LeadRequest.Verdict.OUTDATED, 0, 0));
                    case Claim.TakenException _ -> completedFuture(answer(LeadRequest.Verdict.KEY_TAKEN, 0, 0));
                    case CoordinationException other ->
                        completedFuture(answer(LeadRequest.Verdict.UNKNOWN, other.required(), other.obtained()));
                    case Throwable other -> failedFuture(other);
                });
    }

    private CompletableFuture<Spreading> apply(LeadRequest request, Journal journal, long deadline) {
        CallException tooOld = means.clock().nanos() - deadline > 0
                ? CallException.refused("too many writes to the partition were waiting")
                : floors.refusal(request.origin());
        if (tooOld != null) {
            return failedFuture(tooOld);
        }
        Placement placement = means.writing().local().placement();
        Origin origin = means.dispatcher().origin(placement);
        Replicas replicas = Dispatcher.replicasOf(journal.table(), journal.key().token(), placement);
        if (request.origin().routedBy().epoch().isBefore(placement.metadata().placementEpoch())) { throw new OwnReplica.Outdated(origin.routedBy()); }
Owner own = replicas.readers().nodes().stream().filter(reader -> reader.id().equals(self)).findAny().orElseThrow();
Tally tally = means.dispatcher().forWrite(replicas, request.level());
        var here = new OwnReplica(replica, origin, means.loop());
        var shard = new Encoder().u8(1);
        self.encode(shard);
        var occasion = new Transaction.Occasion(
                query -> read(query, here, request.level(), tally),
                means.clock().micros(),
                shard.toBytes());
        return request.errand().in(journal).decide(occasion).thenCompose(decision -> {
            if (decision.writes().isEmpty()) {
                return completedFuture(Futures::done);
            }
            var mutation = new Mutation(decision.writes());
            return here.write(mutation).thenApply(_ -> () -> {
                tally.answered(own);
                return means.writing().send(origin, mutation, tally);
            });
        });
    }

    /** Others may have a delete or a receipt that this replica has missed; and a read at the level may pass this one over. */
    private CompletableFuture<Page> read(Query query, OwnReplica here, Consistency level, Tally tally) {
        return tally.required() == 1
                ? here.read(query)
                : here.read(query)
                        .thenCombine(
                                means.reader().read(query, level),
                                (own, others) -> new Reconciliation(List.of(own, others), Direction.FORWARD).page());
    }

    private LeadRequest.Answer answer(LeadRequest.Verdict verdict, int required, int obtained) {
        return new LeadRequest.Answer(
                verdict, new Stamp(self, means.writing().local().epoch()), required, obtained);
    }
}
