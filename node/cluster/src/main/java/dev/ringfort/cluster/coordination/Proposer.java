package dev.ringfort.cluster.coordination;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.paxos.Instance;
import dev.ringfort.cluster.paxos.Proposal;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.transaction.Journal;
import dev.ringfort.cluster.transaction.Snapshot;
import dev.ringfort.cluster.transaction.Transaction;
import dev.ringfort.cluster.transaction.Turns;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Query;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Runs one transaction through Paxos, with ballot after ballot until one holds. Only its loop may touch it. */
final class Proposer {
    /** For waiting behind other transactions, here or elsewhere. No ballot begins later. */
    private static final long PATIENCE_NANOS = Duration.ofSeconds(5).toNanos();

    /** After it was outbid, it pauses for up to so many times as long as its ballot took. */
    private static final int LONGEST_PAUSE = 4;

    private static final long SHORTEST_BALLOT_NANOS = 500_000;

    /** What all transactions of one loop share. Those of all loops share the turns, so they queue and do not duel. */
    record Means(
            Dispatcher dispatcher,
            Writing writing,
            Coordinator reader,
            Turns<Instance> turns,
            Loop loop,
            Clock clock,
            RandomGenerator random) {}

    private record Offer(Bytes outcome, Proposal proposal) {}

    private final Means means;
    private final Transaction transaction;
    private final Instance instance;
    private final Consistency serial;
    private final Consistency level;
    private final long deadline;
    private final CompletableFuture<Bytes> outcome = new CompletableFuture<>();

    /** Its own proposals, by their marks. Until a later ballot holds, anybody may finish one of them. */
    private final Map<Clustering, Offer> offers = new HashMap<>();

    private long began;

    /** How far ahead of the monotonic clock, in microseconds, the next ballot must be at least. */
    private long lead = Long.MIN_VALUE / 2;

    private long lastBallot;
    private int timesOutbid;

    Proposer(Means means, Transaction transaction, Instance instance, Consistency serial, Consistency level) {
        this.means = means;
        this.transaction = transaction;
        this.instance = instance;
        this.serial = serial;
        this.level = level;
        deadline = means.clock().nanos() + PATIENCE_NANOS;
    }

    /** The turn lasts until a quorum has the writes, which may be after the outcome is known. */
    CompletableFuture<Bytes> run() {
        Futures.then(
                means.turns()
                        .take(
                                instance,
                                means.loop(),
                                () -> Futures.repeat(
                                        means.loop(),
                                        () -> Futures.attempt(this::tryBallot).exceptionallyCompose(this::recover))),
                _ -> {},
                this::fail);
        return outcome;
    }

    /** Gives whether another is needed. */
    private CompletableFuture<Boolean> tryBallot() {
        began = means.clock().nanos();
        Placement placement = means.writing().local().placement();
        Replicas replicas =
                Dispatcher.replicasOf(transaction.table(), transaction.key().token(), placement);
        int quorum = means.dispatcher().forWrite(replicas, serial).required();
        var _ = means.dispatcher().forWrite(replicas, level);
        if (began - deadline > 0) {
            throw CoordinationException.WriteTimeout.ofContention(serial, quorum, offers.isEmpty());
        }
        lastBallot = Math.max(Math.max(means.clock().micros(), began / 1000 + lead), lastBallot + 1);
        var ballot = new Ballot(means, means.dispatcher().origin(placement), replicas, serial, instance, lastBallot);
        Query marks = instance.journal().query(offers.keySet(), ballot.origin().madeAt());
        List<Query> reads = offers.isEmpty()
                ? transaction.reads()
                : Stream.concat(Stream.of(marks), transaction.reads().stream()).toList();
        return ballot.prepare(reads).thenCompose(promise -> {
            Proposal inherited = promise.open();
            if (inherited != null) {
                return ballot.accept(inherited)
                        .thenCompose(_ -> ballot.commit(inherited, serial, () -> {}))
                        .thenApply(_ -> true);
            }
            return appliedOffer(promise.snapshot(), marks)
                    .thenCompose(own ->
                            own.isPresent() ? acknowledge(own.get(), ballot) : propose(promise.snapshot(), ballot))
                    .thenApply(_ -> false);
        });
    }

    private CompletableFuture<Optional<Offer>> appliedOffer(Snapshot snapshot, Query marks) {
        return offers.isEmpty()
                ? completedFuture(Optional.empty())
                : snapshot.readAll(marks)
                        .thenApply(found ->
                                Journal.rowsOf(found).stream().findFirst().map(row -> offers.get(row.place())));
    }

    /** Whoever finished it did not know of the level. */
    private CompletableFuture<Void> acknowledge(Offer own, Ballot ballot) {
        return means.writing()
                .commit(
                        own.proposal().mutation(),
                        ballot.origin().madeAt(),
                        serial,
                        level,
                        () -> outcome.complete(own.outcome()));
    }

    private CompletableFuture<Void> propose(Snapshot snapshot, Ballot ballot) {
        return transaction
                .decide(new Transaction.Occasion(snapshot, ballot.number(), instance.shard()))
                .thenCompose(decision -> {
                    if (decision.writes().isEmpty()) {
                        return ballot.accept(null).thenRun(() -> outcome.complete(decision.outcome()));
                    }
                    decision.writes().forEach(means.writing().local().placement()::requireRoomInViews);
                    long now = ballot.origin().madeAt();
                    var proposal = new Proposal(
                            now,
                            new Mutation(decision.and(instance.mark(ballot.number(), now))
                                    .writes()));
                    offers.put(instance.placeOfMark(ballot.number()), new Offer(decision.outcome(), proposal));
                    return ballot.accept(proposal)
                            .thenCompose(
                                    _ -> ballot.commit(proposal, level, () -> outcome.complete(decision.outcome())));
                });
    }

    private CompletableFuture<Boolean> recover(Throwable thrown) {
        return switch (Futures.cause(thrown)) {
            case Poll.Outbid outbid -> giveWay(outbid.promised).thenApply(_ -> true);
            case OutdatedRoute route -> means.writing().rerouting().after(route, _ -> completedFuture(true));
            case Throwable other -> failedFuture(other);
        };
    }

    /** If the winner's clock is ahead, its ballots go on rising meanwhile, and a mere successor would never catch up. */
    private CompletableFuture<Void> giveWay(long promised) {
        boolean behind = promised >= means.clock().micros();
        lastBallot = Math.max(lastBallot, promised);
        lead = behind ? promised - began / 1000 : lead;
        long took = Math.max(means.clock().nanos() - began, SHORTEST_BALLOT_NANOS);
        long longest = timesOutbid++ == 0 && behind ? 0 : took * Math.min(timesOutbid + 1, LONGEST_PAUSE);
        // A ballot can seem to have taken minutes, if the process stood still.
        long left = Math.max(0, deadline - means.clock().nanos());
        return Futures.after(Duration.ofNanos(means.random().nextLong(Math.min(longest, left) + 1)), means.loop());
    }

    /** Once it has made an offer, no failure may say that nothing was applied. A table that is gone took the offer with it. */
    private void fail(Throwable failure) {
        boolean saysEnough = offers.isEmpty()
                || failure instanceof UnknownTableException
                || failure instanceof CoordinationException.WriteTimeout
                || failure instanceof CoordinationException.ReplicaFailure;
        outcome.completeExceptionally(saysEnough ? failure : CoordinationException.WriteTimeout.after(failure, serial));
    }
}
