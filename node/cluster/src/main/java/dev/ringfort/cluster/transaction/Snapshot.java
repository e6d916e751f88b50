package dev.ringfort.cluster.transaction;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Reads one partition as the transactions before this one have left it. Its futures complete on the request's loop. */
public interface Snapshot {
    CompletableFuture<Page> read(Query query);

    /** All pages of a query for a few rows, as one partition, which may hold nothing. */
    default CompletableFuture<Partition> readAll(Query query) {
        return readOn(query, new ArrayList<>())
                .thenApply(pages -> Objects.requireNonNullElseGet(
                        (pages.size() == 1 ? pages.getFirst() : Merge.partitions(pages, Direction.FORWARD)).next(),
                        () -> new Partition(query.lowestKey(), Deletion.NONE, Cells.NONE, Cursor.empty())));
    }

    /** The same in a form that can be read more than once. */
    default CompletableFuture<Chunk> readChunk(Query query) {
        return readAll(query).thenApply(partition -> Chunk.of(Cursor.over(List.of(partition))));
    }

    private CompletableFuture<List<Cursor<Partition>>> readOn(Query query, List<Cursor<Partition>> pages) {
        return read(query).thenCompose(page -> {
            pages.add(page.data().partitions());
            Position next = page.nextInPartition();
            return next == null ? completedFuture(pages) : readOn(query.resumed(next, query.wantedRows()), pages);
        });
    }
}
