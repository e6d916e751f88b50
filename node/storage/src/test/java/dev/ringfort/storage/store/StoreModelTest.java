package dev.ringfort.storage.store;

import static dev.ringfort.storage.store.SimulatedStore.OTHER;
import static dev.ringfort.storage.store.SimulatedStore.TABLE;
import static dev.ringfort.storage.store.SimulatedStore.TABLES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Update;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random histories, after which every page must have the very bytes that the whole table in memory gives. */
class StoreModelTest {
    @ParameterizedTest(name = "{0} keys of {1} rows in {2} bytes of memory")
    @CsvSource({"300, 0, 65536", "40, 12, 262144", "3, 400, 131072", "3, 400, 67108864", "60, 5, 67108864"})
    void answersAsTheWholeTableWouldHoweverItIsStored(int keys, int rows, long memory) {
        for (int seed = 0; seed < 6; seed++) {
            var node = new SimulatedStore(
                    seed, memory, Options.numbered(keys + seed).replicated());
            if (seed % 2 == 1) {
                node.disk.addPageCache(0.5);
            }
            var data = new RandomData(node.random, keys, rows, 60);
            run(node, data, data::write, seed % 3 > 0);
        }
    }

    @Test
    void skipsOnlyFilesThatANewerRowHasOverwritten() {
        for (int seed = 0; seed < 10; seed++) {
            var node = new SimulatedStore(seed, 1 << 20);
            var data = new RandomData(node.random, 12, 0, 8);
            run(node, data, () -> node.random.nextInt(400) == 0 ? data.write() : data.simpleWrite(), true);
        }
    }

    private static void run(SimulatedStore node, RandomData data, Supplier<Chunk> writes, boolean disturb) {
        Chunk model = Chunk.EMPTY;
        for (int round = 0; round < 30; round++) {
            List<Chunk> batch = new ArrayList<>(List.of(model));
            List<CompletableFuture<Void>> done = new ArrayList<>();
            for (int i = node.random.nextInt(60); i >= 0; i--) {
                batch.add(writes.get());
                done.add(node.start(
                        new Mutation(List.of(new Update(OTHER, writes.get()), new Update(TABLE, batch.getLast())))));
            }
            done.forEach(node.simulation::await);
            model = RandomData.merge(batch);
            if (disturb) {
                model = disturb(node, data, model);
            }
            for (int i = 0; i < 12; i++) {
                node.check(data.query(TABLE), model);
            }
        }
        assertThat(node.readAll(TABLE)).as("seed %d", node.seed).isEqualTo(model);
        node.close();
    }

    private static Chunk disturb(SimulatedStore node, RandomData data, Chunk model) {
        switch (node.random.nextInt(16)) {
            case 0, 1, 2, 3 -> node.flush();
            case 4 -> node.compact();
            case 5, 6 -> node.crashAndOpen();
            case 7 -> {
                node.close();
                node.open(TABLES);
            }
            case 8 -> {
                TokenRange owned = data.tokens();
                node.simulation.await(node.store.maintenance().retainOnly(TABLE, TokenSet.of(owned)));
                node.crashAndOpen();
                Cursor<Partition> all = model.partitions();
                var kept = new ChunkWriter(256);
                for (Partition partition = all.next(); partition != null; partition = all.next()) {
                    if (owned.contains(partition.key().token())) {
                        kept.copy(partition);
                    }
                }
                return kept.finish();
            }
            default -> {}
        }
        return model;
    }
}
