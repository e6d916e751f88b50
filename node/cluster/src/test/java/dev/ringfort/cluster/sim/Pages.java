package dev.ringfort.cluster.sim;

import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

public final class Pages {
    private Pages() {}

    /** The merge of all of a query's pages, which joins again the range deletions that page ends have cut. */
    public static Chunk readAll(Query query, Function<Query, Page> read) {
        List<Cursor<Partition>> pages = new ArrayList<>();
        Page page = read.apply(query);
        pages.add(page.data().partitions());
        while (page.end() != null) {
            page = read.apply(query.resumed(page.end(), query.wantedRows()));
            pages.add(page.data().partitions());
        }
        return Chunk.of(Merge.partitions(pages, query.direction()));
    }
}
