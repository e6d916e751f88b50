package dev.ringfort.cluster.coordination;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.cluster.transaction.Claim;
import dev.ringfort.cluster.transaction.Errand;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Futures;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Hands one loop's errands to their leaders. Only that loop may touch it. */
record Errands(HostId self, Proposer.Means means, Messenger messenger) {
    /** Long enough for a call that arrives twice. */
    private static final int SECONDS_OF_TICKET = 60;

    CompletableFuture<Void> run(List<Errand> errands, Consistency level) {
        Placement placement = means.writing().local().placement();
        errands.forEach(errand -> placement.requireRoomInViews(errand.update()));
        errands.forEach(errand -> means.dispatcher().forWrite(replicasOf(errand, placement), level));
        return Futures.all(errands.stream().map(errand -> send(errand, level)).toList())
                .exceptionallyCompose(thrown -> {
                    Throwable failure = Futures.cause(thrown);
                    boolean deniesEffect = failure instanceof CoordinationException.Unavailable
                            || failure instanceof CoordinationException.Refused;
                    return failedFuture(
                            deniesEffect && errands.size() > 1
                                    ? CoordinationException.WriteTimeout.after(failure, level)
                                    : failure);
                });
    }

    private CompletableFuture<Void> send(Errand errand, Consistency level) {
        return means.writing()
                .rerouting()
                .around(
                        Futures.attempt(() -> {
                            Placement placement = means.writing().local().placement();
                            Replicas replicas = replicasOf(errand, placement);
                            Tally tally = means.dispatcher().forWrite(replicas, level);
                            Owner leader = leaderOf(errand, replicas.readers().nodes(), tally);
                            Origin origin = means.dispatcher().origin(placement);
                            Errand once = errand.claim() != null || leader.id().equals(self)
                                    ? errand
                                    : errand.claimedBy(ticket(origin));
                            return messenger
                                    .ask(leader.id(), LeadRequest.VERB, new LeadRequest(origin, once, level))
                                    .handle((answer, failure) -> {
                                        if (failure != null) {
                                            tally.failed(leader, Futures.cause(failure));
                                            throw tally.writeFailure();
                                        }
                                        return answer;
                                    })
                                    .thenAccept(answer -> judge(answer, tally));
                        }),
                        _ -> send(errand, level));
    }

    /** The nearest; but retries of a keyed errand meet at the same one, whichever node of the datacenter they come through. */
    private static Owner leaderOf(Errand errand, List<Owner> readers, Tally tally) {
        Owner nearest = readers.stream().filter(tally::isIdle).findFirst().orElseThrow();
        if (errand.claim() == null) {
            return nearest;
        }
        long token = errand.key().token().value();
        return readers.stream()
                .filter(reader -> tally.isIdle(reader)
                        && reader.location()
                                .datacenter()
                                .equals(nearest.location().datacenter()))
                .max(Comparator.comparingLong(
                        reader -> Long.reverse(token) ^ reader.id().value().getMostSignificantBits()))
                .orElseThrow();
    }

    /** A key of its own makes the call harmless if it arrives twice. */
    private Claim ticket(Origin origin) {
        Bytes key = new Encoder()
                .i64(means.random().nextLong())
                .i64(means.random().nextLong())
                .toBytes();
        return new Claim(key, Bytes.EMPTY, SECONDS_OF_TICKET, origin.madeAt());
    }

    private static void judge(LeadRequest.Answer answer, Tally tally) {
        switch (answer.verdict()) {
            case DONE -> {}
            case OUTDATED -> throw new OutdatedRoute(answer.leader(), tally.writeFailure());
            case KEY_TAKEN -> throw new Claim.TakenException();
            case UNKNOWN ->
                throw new CoordinationException.WriteTimeout(tally.level(), answer.required(), answer.obtained());
        }
    }

    private static Replicas replicasOf(Errand errand, Placement placement) {
        return Dispatcher.replicasOf(errand.table(), errand.update().data().firstToken(), placement);
    }
}
