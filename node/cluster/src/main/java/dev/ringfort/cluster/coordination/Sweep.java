package dev.ringfort.cluster.coordination;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.replica.Redating;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.view.Footprint;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Takes out of the views the rows that a deletion of a wide range is about to hide, page by page. Afterwards they could not be
 * read, and replicas report only so much of what a write replaces. Only the loop may touch it.
 */
final class Sweep {
    private final LoopCoordinator reader;
    private final Writing writing;
    private final Consistency level;
    private final List<TableId> begun = new ArrayList<>();

    Sweep(LoopCoordinator reader, Writing writing, Consistency level) {
        this.reader = reader;
        this.writing = writing;
        this.level = level;
    }

    static boolean mayBeNeeded(Update update, Placement placement) {
        return !placement.viewsOf(update.table()).isEmpty()
                && Footprint.of(update.data()).deletesRanges();
    }

    /** Sweeps, and then writes. The tombstones are dated anew, since a sweep can outlast a short grace. */
    CompletableFuture<Void> before(List<Mutation> mutations, Function<List<Mutation>, CompletableFuture<Void>> write) {
        Placement placement = writing.local().placement();
        mutations.forEach(mutation -> writing.route(mutation, level, placement));
        List<Update> deletions = mutations.stream()
                .flatMap(mutation -> mutation.updates().stream())
                .filter(update -> mayBeNeeded(update, placement))
                .toList();
        return Futures.all(deletions.stream()
                        .map(update -> sweep(update, Footprint.of(update.data()).query(update.table(), now())))
                        .toList())
                .thenCompose(_ -> write.apply(
                        begun.isEmpty()
                                ? mutations
                                : mutations.stream()
                                        .map(new Redating(now())::of)
                                        .toList()))
                .exceptionallyCompose(thrown -> {
                    begun.forEach(writing.doubts()::raise);
                    Throwable failure = Futures.cause(thrown);
                    return failedFuture(
                            !begun.isEmpty() && failure instanceof CoordinationException.Unavailable
                                    ? CoordinationException.WriteTimeout.after(failure, level)
                                    : failure);
                });
    }

    private CompletableFuture<Void> sweep(Update deletion, Query query) {
        long madeAt = now();
        return reader.read(query, level == Consistency.ANY ? Consistency.ONE : level)
                .thenCompose(page -> {
                    Position next = page.nextInPartition();
                    if (next == null && query.after() == null) {
                        return Futures.done();
                    }
                    if (query.after() == null) {
                        begun.add(deletion.table());
                    }
                    List<Chunk> versions = List.of(page.data(), deletion.data());
                    List<Mutation> changes = writing.local().placement().viewsOf(deletion.table()).stream()
                            .flatMap(view -> view.changes(versions, madeAt).stream()
                                    .flatMap(row -> row.mutations(view.view().id()).stream()))
                            .toList();
                    return writing.writeViews(changes, level, madeAt)
                            .thenComposeAsync(
                                    _ -> next == null
                                            ? Futures.done()
                                            : sweep(deletion, query.resumed(next, query.wantedRows())),
                                    reader.loop());
                });
    }

    private long now() {
        return writing.dispatcher().origin(writing.local().placement()).madeAt();
    }
}
