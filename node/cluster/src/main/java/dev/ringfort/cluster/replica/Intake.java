package dev.ringfort.cluster.replica;

import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.storage.store.Store;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The way of writes from the request loops into the store. */
public record Intake(List<Loop> requestLoops, Store store) {
    /** Completes, on any thread, once every write that has passed a replica's checks is visible or has failed. */
    public CompletableFuture<Void> drained() {
        // A loop may have checked a write and not yet have handed it to the store.
        return Futures.all(requestLoops.stream()
                        .map(each -> CompletableFuture.runAsync(() -> {}, each))
                        .toList())
                .thenCompose(_ -> store.settled());
    }
}
