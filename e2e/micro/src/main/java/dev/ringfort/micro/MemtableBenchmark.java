package dev.ringfort.micro;

import dev.ringfort.core.data.Chunk;
import dev.ringfort.storage.memory.References;
import dev.ringfort.storage.memtable.Memtable;
import dev.ringfort.storage.memtable.PagePool;
import java.util.List;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.infra.Blackhole;

/** A memtable of 100,000 partitions of one row. */
public class MemtableBenchmark extends Measured {
    private static final int KEYS = 100_000;

    private final List<Chunk> rows = IntStream.range(0, KEYS)
            .mapToObj(key -> Sample.partition(key, 1, 1))
            .toList();
    private final long[] tokens =
            rows.stream().mapToLong(row -> row.firstToken().value()).toArray();
    private final PagePool pool = new PagePool(256 << 20);
    private final References poolUsers = new References(pool::close);
    private final Memtable full = filled();

    @Benchmark
    @OperationsPerInvocation(2 * KEYS)
    public void writeAndOverwrite() {
        Memtable memtable = filled();
        memtable.write(rows, List.of());
        memtable.references().release();
    }

    @Benchmark
    @OperationsPerInvocation(KEYS)
    public void find(Blackhole found) {
        for (long token : tokens) {
            full.find(token, version -> found.consume(version.get(0)));
        }
    }

    private Memtable filled() {
        var memtable = new Memtable(pool, poolUsers, 1 << 20, List.of());
        memtable.write(rows, List.of());
        return memtable;
    }
}
