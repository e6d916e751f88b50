package dev.ringfort.cluster.replica;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.view.Footprint;
import dev.ringfort.storage.store.Part;
import dev.ringfort.storage.store.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Finds what a write replaces on this replica: the stored rows, and the writes to them that came first and are not stored yet. So
 * of any two writes to a row, one learns of the other, and neither waits for the other's sync. Safe on any thread.
 */
final class Recall {
    /** Once it has read so much for one update, it reads no further. */
    private static final int MOST_BYTES = 2 << 20;

    private record Site(TableId table, PartitionKey key) {}

    private final Store store;
    private final Map<Site, List<Pending>> pending = new HashMap<>();

    Recall(Store store) {
        this.store = store;
    }

    /** Reads, and then has the write stored. On the loop. */
    CompletableFuture<Reply> around(
            List<Update> updates, long now, Loop loop, Supplier<CompletableFuture<Reply>> write) {
        var stored = new CompletableFuture<Boolean>();
        List<Pending> own =
                updates.stream().map(update -> new Pending(update, now, stored)).toList();
        own.forEach(this::enter);
        return Futures.each(own, each -> each.read(each.query, 0, loop))
                .thenCompose(_ -> write.get())
                .whenComplete((reply, _) -> {
                    own.forEach(this::leave);
                    stored.complete(reply instanceof Reply.Done);
                })
                .thenCompose(reply -> reply instanceof Reply.Done ? report(own, loop) : completedFuture(reply));
    }

    /** An earlier write counts only once it is durable, or a view could keep what its base has lost. */
    private static CompletableFuture<Reply> report(List<Pending> own, Loop loop) {
        Supplier<Reply> reply = () -> new Reply.Replaced(
                own.stream()
                        .map(Pending::replaced)
                        .filter(update -> !update.data().isEmpty())
                        .toList(),
                own.stream().allMatch(each -> each.whole));
        List<CompletableFuture<Boolean>> awaited = own.stream()
                .flatMap(each -> each.earlier.stream())
                .map(Earlier::stored)
                .toList();
        return awaited.isEmpty()
                ? completedFuture(reply.get())
                : Futures.all(awaited).thenApplyAsync(_ -> reply.get(), loop);
    }

    private synchronized void enter(Pending write) {
        List<Pending> others = pending.computeIfAbsent(write.site, _ -> new ArrayList<>(1));
        for (Pending other : others) {
            if (other.footprint.mayOverlap(write.footprint)) {
                write.earlier.add(new Earlier(other.data, other.stored));
            }
        }
        others.add(write);
    }

    private synchronized void leave(Pending write) {
        List<Pending> others = requireNonNull(pending.get(write.site));
        others.remove(write);
        if (others.isEmpty()) {
            pending.remove(write.site);
        }
    }

    private record Earlier(Chunk data, CompletableFuture<Boolean> stored) {}

    /** One update on its way into the store. What it finds is for its loop alone. */
    private final class Pending {
        final Site site;
        final Chunk data;
        final Footprint footprint;
        final Query query;
        final CompletableFuture<Boolean> stored;
        final List<Earlier> earlier = new ArrayList<>(0);
        final List<Chunk> found = new ArrayList<>(1);
        boolean whole = true;

        Pending(Update update, long now, CompletableFuture<Boolean> stored) {
            this.stored = stored;
            data = update.data();
            footprint = Footprint.of(data);
            site = new Site(update.table(), footprint.key());
            query = footprint.query(update.table(), now);
        }

        /** Never fails: a damaged file must not keep the write from the table. */
        CompletableFuture<Boolean> read(Query rest, int bytesBefore, Loop loop) {
            return store.read(rest, Part.WHOLE, loop)
                    .thenCompose(page -> {
                        found.add(page.data());
                        Position next = page.nextInPartition();
                        int bytes = bytesBefore + page.data().bytes().length();
                        return next == null || bytes >= MOST_BYTES
                                ? completedFuture(next == null)
                                : read(rest.resumed(next, rest.wantedRows()), bytes, loop);
                    })
                    .handle((all, failure) -> whole = failure == null && all);
        }

        Update replaced() {
            earlier.stream()
                    .filter(other -> other.stored().resultNow())
                    .forEach(other -> found.add(query.answerFrom(other.data()).data()));
            return new Update(
                    site.table(),
                    found.size() == 1
                            ? found.getFirst()
                            : Chunk.of(Merge.partitions(
                                    found.stream().map(Chunk::partitions).toList(), Direction.FORWARD)));
        }
    }
}
