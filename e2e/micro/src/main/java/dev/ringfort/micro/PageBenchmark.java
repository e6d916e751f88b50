package dev.ringfort.micro;

import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;

/** The ways to a page of 20 rows. */
public class PageBenchmark extends Measured {
    private static final int ROWS = 20;

    private final Query query = Sample.query(0);
    private final Chunk older = Sample.partition(0, ROWS, 1);
    private final Chunk newer = Sample.partition(0, ROWS, 2);
    private final Page page = new Page(newer, null);

    @Benchmark
    public @Nullable Page copyOneVersion() {
        return Page.copy(query, query.lowestKey(), Slice.ALL, 1, _ -> newer);
    }

    @Benchmark
    public Page mergeOneVersion() {
        return Page.collect(query, Merge.partitions(List.of(newer.partitions()), Direction.FORWARD));
    }

    @Benchmark
    public Page mergeTwoVersions() {
        return Page.collect(
                query, Merge.partitions(List.of(newer.partitions(), older.partitions()), Direction.FORWARD));
    }

    @Benchmark
    public long digest() {
        return page.digest();
    }
}
