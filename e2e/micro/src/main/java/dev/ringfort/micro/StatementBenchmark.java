package dev.ringfort.micro;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.cql.api.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.TearDown;

/** Prepared statements on one node, 256 at a time: all of a request but its socket. A write includes its sync. */
@OperationsPerInvocation(StatementBenchmark.AT_ONCE)
public class StatementBenchmark extends Measured {
    static final int AT_ONCE = 256;
    private static final int PARTITIONS = 1000;
    private static final int ROWS = 100;
    private static final int SLICE = 20;

    private final SplittableRandom random = new SplittableRandom(1);
    private final EmbeddedNode node;
    private final Bytes insert;
    private final Bytes selectRow;
    private final Bytes selectSlice;
    private final Bytes updateIf;

    public StatementBenchmark() {
        try {
            node = new EmbeddedNode();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        node.run("CREATE KEYSPACE m WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 1}");
        node.run("CREATE TABLE m.series (k bigint, t bigint, v blob, PRIMARY KEY (k, t))");
        insert = node.prepare("INSERT INTO m.series (v, k, t) VALUES (?, ?, ?)");
        selectRow = node.prepare("SELECT v FROM m.series WHERE k = ? AND t = ?");
        selectSlice = node.prepare("SELECT v FROM m.series WHERE k = ? AND t >= ? LIMIT " + SLICE);
        updateIf = node.prepare("UPDATE m.series SET v = ? WHERE k = ? AND t = ? IF EXISTS");
        for (int key = 0; key < PARTITIONS; key++) {
            Bytes partition = Numbers.ofLong(key);
            node.execute(insert, ROWS, row -> Values.of(Sample.VALUE, partition, Numbers.ofLong(row)));
        }
    }

    @Benchmark
    public void write() {
        node.execute(insert, AT_ONCE, _ -> Values.of(Sample.VALUE, below(PARTITIONS), below(ROWS)));
    }

    @Benchmark
    public void read() {
        node.execute(selectRow, AT_ONCE, _ -> Values.of(below(PARTITIONS), below(ROWS)));
    }

    @Benchmark
    public void slice() {
        node.execute(selectSlice, AT_ONCE, _ -> Values.of(below(PARTITIONS), below(ROWS - SLICE)));
    }

    @Benchmark
    public void lwt() {
        node.execute(updateIf, AT_ONCE, _ -> Values.of(Sample.VALUE, below(PARTITIONS), below(ROWS)));
    }

    @TearDown
    public void stop() throws IOException {
        node.close();
    }

    private Bytes below(int bound) {
        return Numbers.ofLong(random.nextInt(bound));
    }
}
