package dev.ringfort.cql.write;

import dev.ringfort.cluster.transaction.Snapshot;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The reads that must come before a request's writes, a few at a time. For one thread. */
final class ListReads {
    private static final int AT_ONCE = 8;

    private record Place(TableId table, PartitionKey key) {}

    private final Execution execution;

    private final Map<Place, ListRead> byPartition = new LinkedHashMap<>();
    private final Deque<ListRead> waiting = new ArrayDeque<>();
    private final CompletableFuture<Void> done = new CompletableFuture<>();
    private int rows;
    private int running;

    /** Keeps reads that complete at once from deepening the stack. */
    private boolean starting;

    ListReads(Execution execution) {
        this.execution = execution;
    }

    void add(Layout layout, PartitionKey key, List<Clustering> places, Consumer<PresentLists> statement) {
        rows += Math.max(1, places.size());
        if (rows > Limits.COMBINATIONS) {
            throw new CqlException.Invalid("A request may change lists by index or value in " + Limits.COMBINATIONS
                    + " rows at most. Split it.");
        }
        byPartition
                .computeIfAbsent(new Place(layout.table().id(), key), _ -> new ListRead(layout, key, execution.now()))
                .add(places, statement);
    }

    /** Completes once every statement has had its lists. */
    CompletableFuture<Void> run(Snapshot source) {
        execution.trace("Reading the lists that the request changes by index or value");
        waiting.addAll(byPartition.values());
        byPartition.clear();
        startMore(source);
        return done;
    }

    private void startMore(Snapshot source) {
        if (starting) {
            return;
        }
        starting = true;
        while (running < AT_ONCE && !waiting.isEmpty() && !done.isDone()) {
            start(waiting.removeFirst(), source);
        }
        starting = false;
        if (running == 0) {
            done.complete(null);
        }
    }

    private void start(ListRead read, Snapshot source) {
        running++;
        Futures.then(
                Futures.attempt(() -> source.read(read.nextQuery())).thenApply(read::take),
                hasMore -> {
                    running--;
                    if (hasMore) {
                        waiting.addFirst(read);
                    }
                    startMore(source);
                },
                done::completeExceptionally);
    }
}
