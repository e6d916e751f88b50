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
import java.util.stream.Stream;

/**
 * Finds what a write replaces on this replica: the stored rows, and the writes to them that came first and are not stored yet. So
 * of any two writes to a row, one learns of the other, and neither waits for the other's sync. Safe on any thread.
 */
final class Recall {
    /** Once it has read so much for one update, and there is more, the write is {@link Reply.TooWide}. */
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
                .thenCompose(fit -> fit.contains(false) ? completedFuture(new Reply.TooWide()) : write.get())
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
                        .flatMap(Pending::replaced)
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

        /** Gives whether it fits. Never fails: a damaged file must not keep the write from the table. */
        CompletableFuture<Boolean> read(Query rest, int bytesBefore, Loop loop) {
            return store.read(rest, Part.WHOLE, loop)
                    .thenCompose(page -> {
                        found.add(page.data());
                        Position next = page.nextInPartition();
                        Query more = next == null ? null : rest.resumed(next, rest.wantedRows());
                        if (more == null || more.slicesOf(site.key()).isEmpty()) {
                            return completedFuture(true);
                        }
                        int bytes = bytesBefore + page.data().bytes().length();
                        return bytes < MOST_BYTES ? read(more, bytes, loop) : completedFuture(false);
                    })
                    .exceptionally(_ -> {
                        whole = false;
                        return true;
                    });
        }

        /** The two stay apart. An earlier write that was slow to read may not have seen the stored rows that it hides. */
        Stream<Update> replaced() {
            List<Chunk> unstored = earlier.isEmpty()
                    ? List.of()
                    : earlier.stream()
                            .filter(other -> other.stored().resultNow())
                            .map(other -> query.answerFrom(other.data()).data())
                            .toList();
            return Stream.of(found, unstored)
                    .filter(chunks -> !chunks.isEmpty())
                    .map(chunks -> new Update(site.table(), merged(chunks)));
        }

        private static Chunk merged(List<Chunk> chunks) {
            return chunks.size() == 1
                    ? chunks.getFirst()
                    : Chunk.of(Merge.partitions(
                            chunks.stream().map(Chunk::partitions).toList(), Direction.FORWARD));
        }
    }
}
