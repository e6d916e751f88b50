package dev.ringfort.cluster.coordination;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.cluster.replica.Reply;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a page from one set of replicas. If their digests differ it merges their data and writes back what each lacks
 * before it answers, so that a later read at the same level cannot go back in time.
 *
 * @param tallies gives a fresh tally for each round
 */
record RepairingRead(Dispatcher dispatcher, Origin origin, Query query, Supplier<Tally> tallies) {
    CompletableFuture<Page> run() {
        Tally tally = tallies.get();
        return dispatcher.read(origin.routedBy(), query, tally, true).thenCompose(answers -> {
            Page agreed = agreedPage(answers);
            return agreed != null ? completedFuture(agreed) : reconcile(tallies.get(), Set.of());
        });
    }

    /** Makes a failure of the writing that a read does look like one of the read, as drivers expect. */
    static <T> CompletableFuture<T> asRead(CompletableFuture<T> writing, Consistency level) {
        return writing.exceptionallyCompose(failure -> failedFuture(
                switch (Futures.cause(failure)) {
                    case OutdatedRoute route -> new OutdatedRoute(route.newer, readTimeout(route.otherwise, level));
                    case CoordinationException cause -> readTimeout(cause, level);
                    case Throwable other -> other;
                }));
    }

    private static CoordinationException readTimeout(CoordinationException cause, Consistency level) {
        return cause instanceof CoordinationException.ReplicaFailure
                ? cause
                : new CoordinationException.ReadTimeout(level, cause.required(), cause.obtained(), true);
    }

    private static @Nullable Page agreedPage(List<ReadRound.Answer> answers) {
        if (answers.size() == 1) {
            return pageOf(answers.getFirst());
        }
        Page page = null;
        long digest = digestOf(answers.getFirst());
        for (int i = 0; i < answers.size(); i++) {
            if (i > 0 && digestOf(answers.get(i)) != digest) {
                return null;
            }
            if (answers.get(i).reply() instanceof Reply.Data(Page data)) {
                page = data;
            }
        }
        return page;
    }

    /** A replica that answers but cannot be repaired, as when it stops or its disk is full, is replaced in a further try. */
    private CompletableFuture<Page> reconcile(Tally tally, Set<Owner> shunned) {
        return dispatcher.read(origin.routedBy(), query, tally, false).thenCompose(answers -> {
            var merged = new Reconciliation(
                    answers.stream().map(RepairingRead::pageOf).toList(), query.direction());
            List<CompletableFuture<Void>> repairs = answers.stream()
                    .map(answer -> repair(answer.replica(), merged.missingFrom(pageOf(answer))))
                    .toList();
            return Futures.all(repairs).thenApply(_ -> merged.page()).exceptionallyCompose(failure -> {
                List<Owner> failed = IntStream.range(0, answers.size())
                        .filter(i -> repairs.get(i).isCompletedExceptionally())
                        .mapToObj(i -> answers.get(i).replica())
                        .toList();
                var timeout = new CoordinationException.ReadTimeout(
                        tally.level(), repairs.size(), repairs.size() - failed.size(), true);
                if (Futures.cause(failure) instanceof OutdatedRoute route) {
                    return failedFuture(new OutdatedRoute(route.newer, timeout));
                }
                Set<Owner> avoided =
                        Stream.concat(shunned.stream(), failed.stream()).collect(Collectors.toSet());
                Tally next = tallies.get();
                avoided.forEach(next::shun);
                return next.isWithinReach() ? reconcile(next, avoided) : failedFuture(timeout);
            });
        });
    }

    private CompletableFuture<Void> repair(Owner replica, Chunk missing) {
        return missing.isEmpty()
                ? Futures.done()
                : Futures.attempt(() -> dispatcher.copy(
                        origin, Mutation.of(query.table(), missing), dispatcher.everyOneOf(List.of(replica))));
    }

    private static long digestOf(ReadRound.Answer answer) {
        return answer.reply() instanceof Reply.Digest(long value)
                ? value
                : pageOf(answer).digest();
    }

    private static Page pageOf(ReadRound.Answer answer) {
        return ((Reply.Data) answer.reply()).page();
    }
}
