package dev.ringfort.storage.store;

import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Scheduler;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.schema.TableId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One node's data. */
@SuppressWarnings("DoNotCallSuggester") // Only the outline so far.
public final class Store {
    private Store() {}

    public static Store open(StoreSettings settings, Disk disk, Scheduler scheduler, Set<TableId> tables) {
        throw new UnsupportedOperationException();
    }

    public void setTables(Set<TableId> tables) {
        throw new UnsupportedOperationException();
    }

    public CompletableFuture<Void> write(Mutation mutation, Loop loop) {
        throw new UnsupportedOperationException();
    }

    public CompletableFuture<Page> read(Query query, Loop loop) {
        throw new UnsupportedOperationException();
    }

    public CompletableFuture<Void> settled() {
        throw new UnsupportedOperationException();
    }

    public CompletableFuture<Void> flush(Set<TableId> tables) {
        throw new UnsupportedOperationException();
    }

    public CompletableFuture<Void> compact(Set<TableId> tables) {
        throw new UnsupportedOperationException();
    }

    public CompletableFuture<Void> retainOnly(TableId table, List<TokenRange> owned) {
        throw new UnsupportedOperationException();
    }

    public long diskBytes() {
        throw new UnsupportedOperationException();
    }

    public StoreStats stats() {
        throw new UnsupportedOperationException();
    }

    public CompletableFuture<Void> close() {
        throw new UnsupportedOperationException();
    }
}
