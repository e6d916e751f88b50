package dev.ringfort.cluster.coordination;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.metadatalog.MetadataExchange;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tries a request again once a replica has said that its route is outdated. Only its loop may touch it. */
record Rerouting(MetadataExchange exchange, Loop loop) {
    /** Every further try is under a later epoch, so there are no more of them than steps of moves. */
    <T extends @Nullable Object> CompletableFuture<T> around(
            CompletableFuture<T> attempt, Function<OutdatedRoute, CompletableFuture<T>> again) {
        if (attempt.state() == Future.State.SUCCESS) {
            return attempt;
        }
        return attempt.exceptionallyCompose(failure -> Futures.cause(failure) instanceof OutdatedRoute outdated
                ? after(outdated, again)
                : failedFuture(failure));
    }

    <T extends @Nullable Object> CompletableFuture<T> after(
            OutdatedRoute outdated, Function<OutdatedRoute, CompletableFuture<T>> again) {
        return exchange.catchUp(outdated.newer, loop)
                .exceptionallyCompose(_ -> failedFuture(outdated.otherwise))
                .thenCompose(_ -> again.apply(outdated));
    }
}
