package dev.ringfort.cluster.movement;

import dev.ringfort.cluster.coordination.LoopCoordinator;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.TableId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Gives every replica of a new placement the merge of the old placement's replicas, page by page. After a failure it
 * goes on where it stopped; after a restart it begins again, which is harmless. Only its loop may touch it.
 */
final class Filling {
    private record Task(TableId table, Replicas replicas) {}

    private final Placement placement;
    private final LocalMetadata local;
    private final LoopCoordinator coordinator;
    private final Loop loop;
    private final Deque<Task> tasks = new ArrayDeque<>();
    private @Nullable Position reached;

    /** Tables made after {@code placement} need no filling: all their writes have gone to both placements. */
    Filling(Placement placement, LocalMetadata local, LoopCoordinator coordinator) {
        this.placement = placement;
        this.local = local;
        this.coordinator = coordinator;
        this.loop = coordinator.loop();
        placement
                .tables()
                .forEach((table, map) -> map.moving().stream()
                        .filter(replicas -> !replicas.before().nodes().isEmpty())
                        .forEach(replicas -> tasks.add(new Task(table, replicas))));
    }

    /** Whether this is the filling that the placement's move needs. On any thread. */
    boolean isFor(Placement current) {
        return current.metadata().placementEpoch().equals(placement.metadata().placementEpoch());
    }

    /** Called on any thread, when no earlier run is under way. */
    CompletableFuture<Void> run() {
        var done = new CompletableFuture<Void>();
        loop.execute(() -> copyNextPage(done));
        return done;
    }

    private void copyNextPage(CompletableFuture<Void> done) {
        while (!tasks.isEmpty() && local.placement().of(tasks.getFirst().table()) == null) {
            finishTask();
        }
        Task task = tasks.peekFirst();
        if (task == null) {
            done.complete(null);
            return;
        }
        // Nothing is counted, so it does not matter as of when cells are live.
        Query all =
                Query.everything(task.table(), new Scope.Range(task.replicas().range()), 0);
        Query query = reached == null ? all : all.resumed(reached, all.wantedRows());
        Futures.then(
                coordinator.copy(query, task.replicas(), placement),
                page -> {
                    reached = page.end();
                    if (reached == null) {
                        finishTask();
                    }
                    loop.execute(() -> copyNextPage(done));
                },
                done::completeExceptionally);
    }

    private void finishTask() {
        tasks.removeFirst();
        reached = null;
    }
}
