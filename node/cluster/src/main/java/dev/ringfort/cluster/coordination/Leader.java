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
import dev.ringfort.cluster.replica.Reply;
import dev.ringfort.cluster.transaction.Claim;
import dev.ringfort.cluster.transaction.Errand;
import dev.ringfort.cluster.transaction.Journal;
import dev.ringfort.cluster.transaction.Snapshot;
import dev.ringfort.cluster.transaction.Transaction;
import dev.ringfort.cluster.transaction.Turns;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs errands on this replica, one at a time for each partition. Its own disk gets the writes before any other, so it
 * always has the latest of its shards. No errand waits for another node while it has the turn. Only its loop may touch it.
 */
record Leader(HostId self, Proposer.Means means, Replica replica, Floors floors, Turns<Journal> turns) {
    private record Applied(Mutation mutation, @Nullable Upkeep upkeep) {}

    CompletableFuture<LeadRequest.Answer> lead(LeadRequest request) {
        Stamp routedBy = request.origin().routedBy();
        if (means.writing().local().epoch().isBefore(routedBy.epoch())) {
            return means.writing()
                    .rerouting()
                    .exchange()
                    .catchUp(routedBy, means.loop())
                    .thenCompose(_ -> lead(request));
        }
        return Futures.attempt(() -> run(request))
                .thenApply(_ -> answer(LeadRequest.Verdict.DONE, 0, 0))
                .exceptionallyCompose(thrown -> switch (Futures.cause(thrown)) {
                    case OwnReplica.Outdated _, UnknownTableException _ ->
                        completedFuture(answer(LeadRequest.Verdict.OUTDATED, 0, 0));
                    case Claim.TakenException _ -> completedFuture(answer(LeadRequest.Verdict.KEY_TAKEN, 0, 0));
                    case CoordinationException few ->
                        completedFuture(answer(LeadRequest.Verdict.UNKNOWN, few.required(), few.obtained()));
                    case Throwable other -> failedFuture(other);
                });
    }

    /** It goes by the coordinator's placement throughout, by which this node serves reads, and so has the whole partition. */
    private CompletableFuture<Void> run(LeadRequest request) {
        Placement placement = means.writing().local().placement();
        Origin origin = means.dispatcher().origin(placement);
        if (request.origin().routedBy().epoch().isBefore(placement.metadata().placementEpoch())) {
            throw new OwnReplica.Outdated(origin.routedBy());
        }
        Errand errand = request.errand();
        Replicas replicas = Dispatcher.replicasOf(errand.table(), errand.key().token(), placement);
        Tally tally = means.dispatcher().forWrite(replicas, request.level());
        var journal = Journal.of(errand.table(), errand.key(), placement);
        Transaction transaction = errand.in(journal, origin.madeAt());
        long deadline = means.clock().nanos() + Replica.TIMEOUT.toNanos();
        var own = new OwnReplica(replica, origin, means.loop());
        return readOthers(tally.required() > 1 ? transaction.reads() : List.of(), request.level())
                .thenCompose(others -> turns.take(journal, means.loop(), () -> {
                    requireInTime(request.origin(), deadline);
                    return apply(transaction, own, others, request.level());
                }))
                .thenCompose(written -> {
                    tally.answered(replicas.writers().stream()
                            .filter(writer -> writer.id().equals(self))
                            .findAny()
                            .orElseThrow());
                    return written.mutation().updates().isEmpty()
                            ? Futures.done()
                            : means.writing().send(origin, written.mutation(), tally, written.upkeep());
                });
    }

    /** They may have a delete or a receipt that this replica has missed. */
    private CompletableFuture<Map<Query, Chunk>> readOthers(List<Query> queries, Consistency level) {
        Snapshot atLevel = query -> means.reader().read(query, level);
        Map<Query, Chunk> found = new HashMap<>();
        return Futures.all(queries.stream()
                        .map(query -> atLevel.readChunk(query).thenAccept(chunk -> found.put(query, chunk)))
                        .toList())
                .thenApply(_ -> found);
    }

    private void requireInTime(Origin origin, long deadline) {
        CallException late = means.clock().nanos() - deadline > 0
                ? CallException.refused("too many writes to the partition were waiting")
                : floors.refusal(origin);
        if (late != null) {
            throw late;
        }
    }

    private CompletableFuture<Applied> apply(
            Transaction transaction, OwnReplica own, Map<Query, Chunk> others, Consistency level) {
        Snapshot here = own::read;
        Snapshot merged = query -> here.readChunk(query)
                .thenApply(chunk -> new Page(
                        Chunk.of(Merge.partitions(
                                List.of(
                                        chunk.partitions(),
                                        others.getOrDefault(query, Chunk.EMPTY).partitions()),
                                Direction.FORWARD)),
                        null));
        var shard = new Encoder().u8(1);
        self.encode(shard);
        return transaction
                .decide(new Transaction.Occasion(merged, means.clock().micros(), shard.toBytes()))
                .thenCompose(decision -> {
                    var mutation = new Mutation(decision.writes());
                    Upkeep upkeep = means.writing().upkeepOf(own.origin(), mutation, level);
                    return (upkeep == null ? own.write(mutation) : replace(own, mutation, upkeep))
                            .thenApply(_ -> new Applied(mutation, upkeep));
                });
    }

    /** A sweep is the one time that an errand waits for other nodes while it has the turn. */
    private static CompletableFuture<Void> replace(OwnReplica own, Mutation mutation, Upkeep upkeep) {
        return own.replace(mutation)
                .thenCompose(reply -> {
                    if (reply instanceof Reply.Replaced replaced) {
                        upkeep.heard(replaced);
                        return Futures.done();
                    }
                    return upkeep.afterSweep().thenCompose(_ -> own.write(mutation));
                })
                .exceptionallyCompose(failure -> upkeep.after(failedFuture(failure)));
    }

    private LeadRequest.Answer answer(LeadRequest.Verdict verdict, int required, int obtained) {
        return new LeadRequest.Answer(
                verdict, new Stamp(self, means.writing().local().epoch()), required, obtained);
    }
}
