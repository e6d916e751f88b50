package dev.ringfort.storage.store;

import static dev.ringfort.storage.store.SimulatedStore.OTHER;
import static dev.ringfort.storage.store.SimulatedStore.TABLE;
import static dev.ringfort.storage.store.SimulatedStore.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.TableId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compression, Bloom filters and the block cache. */
class FilesTest {
    @Test
    void eachCodecStoresTheSameDataAndAChangeAppliesToTheNextCompaction() {
        var node = new SimulatedStore(
                1, 16 << 20, new Options().compression("Noop").replicated());
        ChunkWriter out = new ChunkWriter(64).partition(key(1), Deletion.NONE, Cells.NONE);
        for (int row = 0; row < 2000; row++) {
            Bytes text = Bytes.utf8("the reading of sensor %d is %d, as it was"
                    .formatted(row % 7, node.random.nextInt(99))
                    .repeat(3));
            out.add(new Row(
                    RandomData.row(row),
                    new CellWriter(32)
                            .value(Cells.FIRST_USER_COLUMN, Bytes.EMPTY, text, 1, 0, 0)
                            .finish()));
        }
        Chunk data = out.finish();
        node.write(TABLE, data);
        List<Long> sizes = new ArrayList<>();
        for (Options options : List.of(
                new Options().compression("Noop"),
                new Options(),
                new Options().compression("LZ4", "lz4_compressor_type", "high"),
                new Options().compression("Zstd"),
                new Options().compression("Zstd", "chunk_length_in_kb", "256", "compression_level", "15"))) {
            node.configure(options.replicated());
            node.compact();
            node.crashAndOpen();
            sizes.add(node.figures().bytes());
            assertThat(node.readAll(TABLE).equals(data)).isTrue();
        }

        assertThat(sizes).isSortedAccordingTo(Comparator.reverseOrder()).doesNotHaveDuplicates();
        assertThat(sizes.get(1)).isLessThan(sizes.getFirst() / 3);
    }

    @ParameterizedTest
    @ValueSource(doubles = {1, 0.1, 0.01, 0.001})
    void aFilterPassesNoMoreAbsentKeysThanTheTableAllowsAndNotFarFewer(double chance) {
        var node = new SimulatedStore(
                1,
                64 << 20,
                new Options().with("bloom_filter_fp_chance", chance).replicated());
        node.write(TABLE, node.noisyRows(0, 10_000, 1, 1));
        node.flush();
        int absent = 100_000;

        IntStream.range(0, absent).forEach(i -> node.read(lookup(TABLE, -1 - i)));
        assertThat((double) node.figures().filesRead() / absent).isBetween(chance / 3, chance * 1.1);
    }

    @Test
    void noScanPushesTheRowsInUseOutOfTheCache() {
        var node = new SimulatedStore(1, 1 << 20, new Options().replicated());
        node.write(TABLE, node.noisyRows(0, 100, 1, 1000));
        for (int first = 0; first < 3000; first += 100) {
            node.write(OTHER, node.noisyRows(first, first + 100, 1, 1000));
            ChunkWriter wide = new ChunkWriter(64).partition(key(-1), Deletion.NONE, Cells.NONE);
            IntStream.range(first, first + 100)
                    .forEach(row -> wide.add(new Row(RandomData.row(row), node.noise(1, 1000, 0))));
            node.write(OTHER, wide.finish());
        }
        node.compact();
        node.crashAndOpen();
        Runnable hot = () -> IntStream.range(0, 100).forEach(key -> node.read(lookup(TABLE, key)));
        IntStream.range(0, 4).forEach(_ -> hot.run());

        for (int round = 0; round < 2; round++) {
            node.readAll(OTHER);
            Query pages = new Query(OTHER, new Scope.Key(key(-1)), Query.EVERY_ROW, Direction.REVERSE, null, 5, 0);
            for (Page page = node.read(pages); page.end() != null; ) {
                page = node.read(pages.resumed(page.end(), 5));
            }
            node.simulation.await(node.store.maintenance().compact(Set.of(OTHER)));
        }
        long before = node.store.stats().diskReads();
        hot.run();
        assertThat(node.store.stats().diskReads()).isEqualTo(before);
    }

    @Test
    void rowsInUseOutliveAStreamOfRowsThatAreSeldomRead() {
        var node = new SimulatedStore(1, 1 << 20, new Options().replicated());
        node.write(TABLE, node.noisyRows(0, 20, 1, 1000));
        IntStream.range(0, 30).forEach(i -> node.write(OTHER, node.noisyRows(100 * i, 100 * i + 100, 1, 1000)));
        node.compact();
        node.crashAndOpen();
        long hotMisses = 0;

        for (int i = 0; i < 10_000; i++) {
            node.read(lookup(OTHER, node.random.nextInt(3000)));
            long before = node.store.stats().diskReads();
            node.read(lookup(TABLE, i % 20));
            hotMisses += i < 200 ? 0 : node.store.stats().diskReads() - before;
        }
        assertThat(hotMisses).isLessThan(20);
    }

    @Test
    void aStartReadsOnlyTheEndsOfTheFiles() {
        var node = new SimulatedStore(1, 16 << 20, new Options().replicated());
        node.write(TABLE, node.noisyRows(0, 50_000, 1, 20));
        node.close();
        node.open(SimulatedStore.TABLES);
        node.write(TABLE, SimulatedStore.soleRow(1, 2, 1));
        node.close();
        long before = node.disk.bytesRead();

        node.open(SimulatedStore.TABLES);
        assertThat(node.disk.bytesRead() - before).isLessThan(node.figures().bytes() / 500);
    }

    @Test
    void aLongRunOfTombstonesIsReadAPageAtATime() {
        var node = new SimulatedStore(
                1, 16 << 20, new Options().compression("Noop").replicated());
        ChunkWriter dead = new ChunkWriter(64).partition(key(1), Deletion.NONE, Cells.NONE);
        for (int row = 0; row < 60_000; row += 2) {
            dead.add(new Boundary(RandomData.row(row).before(), new Deletion(1, 0)));
            dead.add(new Boundary(RandomData.row(row).after(), Deletion.NONE));
            dead.add(new Row(
                    RandomData.row(row + 1),
                    new CellWriter(16).erasure(Cells.ROW, 1, 0).finish()));
        }
        node.write(TABLE, dead.finish());
        node.close();
        node.open(SimulatedStore.TABLES);

        for (Direction direction : Direction.values()) {
            long before = node.disk.bytesRead();
            Page page = node.read(new Query(TABLE, new Scope.Key(key(1)), Query.EVERY_ROW, direction, null, 1, 0));
            assertThat(page.end()).isNotNull();
            assertThat(node.disk.bytesRead() - before)
                    .isBetween(1L, node.figures().bytes() / 5);
        }
    }

    private static Query lookup(TableId table, int key) {
        return Query.everything(table, new Scope.Key(key(key)), 0);
    }

    @Test
    void aLookupReadsThePageCacheWithoutTheIoPoolUnlessItNeedsMuch() {
        var node = new SimulatedStore(1, 256 << 10);
        PartitionKey key = SimulatedStore.key(1);
        for (int row = 0; row < 200; row++) {
            node.write(SimulatedStore.TABLE, SimulatedStore.row(key, RandomData.row(row), node.noise(1, 8 << 10, 0)));
        }
        node.compact();
        node.disk.addPageCache(1);
        Query all = Query.everything(SimulatedStore.TABLE, new Scope.Key(key), 0);

        node.read(new Query(
                all.table(), all.scope(), List.of(Slice.of(RandomData.row(77))), Direction.FORWARD, null, 1, 0));
        assertThat(node.store.stats().diskReads()).isZero();
        node.read(all);
        assertThat(node.store.stats().diskReads()).isOne();
    }
}
