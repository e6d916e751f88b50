package dev.ringfort.cluster.coordination;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.view.Footprint;
import dev.ringfort.core.view.Projection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Brings views up to date, page by page, with a write that replaces more than a replica can report. It runs before the base has the
 * write, since afterwards the old rows cannot be read. Only the writing's loop may touch it.
 */
record Sweep(Writing writing, List<Projection> views, Update write, Consistency level) {
    CompletableFuture<Void> run() {
        return from(Footprint.of(write.data()).query(write.table(), writing.now()), Clustering.START);
    }

    private CompletableFuture<Void> from(Query rest, Clustering start) {
        long madeAt = writing.now();
        return writing.reader()
                .read(rest, level == Consistency.ANY ? Consistency.ONE : level)
                .thenCompose(page -> {
                    Position next = page.nextInPartition();
                    List<Chunk> versions =
                            List.of(page.data(), within(new Slice(start, next == null ? Clustering.END : next.cut())));
                    List<Mutation> changes = views.stream()
                            .flatMap(view -> view.mutations(versions, madeAt).stream())
                            .toList();
                    return writing.writeViews(changes, level, madeAt)
                            .thenComposeAsync(
                                    _ -> next == null
                                            ? Futures.done()
                                            : from(rest.resumed(next, rest.wantedRows()), next.cut()),
                                    writing.rerouting().loop());
                });
    }

    private Chunk within(Slice slice) {
        Partition whole = requireNonNull(write.data().partitions().next());
        return Chunk.of(Cursor.over(List.of(whole.withEntries(slice.clip(whole.entries(), Direction.FORWARD)))));
    }
}
