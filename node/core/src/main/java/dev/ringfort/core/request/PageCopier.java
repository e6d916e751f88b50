package dev.ringfort.core.request;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.RowReader;
import dev.ringfort.core.data.Slice;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a page out of a partition that has one version and no deletions, by copying its rows as they are. That is the
 * page which the merge and a {@link PageCollector} make of it, for a fraction of their work.
 */
final class PageCopier {
    private static final int LARGEST_GUESS = 16 << 10;

    private final Query query;
    private final PartitionKey key;
    private final Slice slice;
    private @Nullable ChunkWriter out;
    private int liveRows;
    private int steps;

    PageCopier(Query query, PartitionKey key, Slice slice) {
        this.query = query;
        this.key = key;
        this.slice = slice;
    }

    @Nullable
    Page copy(int pieces, IntFunction<Chunk> piece) {
        boolean bounded = !slice.end().equals(Clustering.END);
        for (int i = 0; i < pieces; i++) {
            Chunk chunk = piece.apply(i);
            var rows = new RowReader(chunk);
            while (rows.next()) {
                if (out == null && rows.isBefore(slice.start())) {
                    continue;
                }
                if (bounded && !rows.isBefore(slice.end())) {
                    return page(null);
                }
                if (addAndTellIfFull(
                        rows, (bounded ? 1L : pieces - i) * chunk.bytes().length())) {
                    return page(new Position(key, rows.place().after()));
                }
            }
            if (!rows.isPlain()) {
                return null;
            }
        }
        return page(null);
    }

    private boolean addAndTellIfFull(RowReader row, long aboutLeft) {
        Bytes encoded = row.encoded();
        if (out == null) {
            long rowBytes = Math.min(aboutLeft, (long) encoded.length() * query.wantedRows());
            out = new ChunkWriter(Chunk.longestHead(key) + (int) Math.min(rowBytes, LARGEST_GUESS))
                    .partition(key, Deletion.NONE, Cells.NONE);
        }
        out.addEncoded(encoded);
        liveRows += row.isLive(query.now()) ? 1 : 0;
        return PageCollector.isFull(query, liveRows, ++steps, out.size());
    }

    private Page page(@Nullable Position end) {
        return out == null ? Page.EMPTY : new Page(out.finish(), end);
    }
}
