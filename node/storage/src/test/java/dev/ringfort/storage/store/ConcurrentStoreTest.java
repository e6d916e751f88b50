package dev.ringfort.storage.store;

import static dev.ringfort.storage.store.SimulatedStore.TABLE;
import static dev.ringfort.storage.store.SimulatedStore.TABLES;
import static dev.ringfort.storage.store.SimulatedStore.key;
import static dev.ringfort.storage.store.SimulatedStore.value;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.port.LocalDisk;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.sim.Simulation;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real threads on the real disk, in so little memory that pages, cached blocks and files keep going from under readers. */
class ConcurrentStoreTest {
    private static final int KEYS = 150;
    private static final int ROWS = 30;
    private static final int CLIENTS = 24;
    private static final int WRITES_PER_CLIENT = 120;

    private final AtomicLong clock = new AtomicLong();
    private final AtomicLongArray acknowledged = new AtomicLongArray(KEYS);

    @Test
    void readersSeeEachUpdateWholeAndNeverMissAnAcknowledgedOne(@TempDir Path folder) throws Exception {
        var settings = new StoreSettings(folder, 1 << 20);
        try (var scheduler = new ThreadScheduler()) {
            Store store = open(settings, scheduler);
            CompletableFuture<?>[] clients = IntStream.range(0, CLIENTS)
                    .mapToObj(i -> client(store, scheduler.requestLoops().get(i % 3), new Random(i)))
                    .toArray(CompletableFuture[]::new);
            CompletableFuture.allOf(clients).get(2, TimeUnit.MINUTES);
            store.maintenance().compact(TABLES).get(2, TimeUnit.MINUTES);
            assertThat(store.stats().flushes()).isGreaterThan(5);
            assertThat(store.stats().compactions()).isPositive();
            store.close().get(2, TimeUnit.MINUTES);

            Store reopened = open(settings, scheduler);
            for (int key = 0; key < KEYS; key++) {
                check(reopened, scheduler.controlLoop(), key, Direction.FORWARD).get(2, TimeUnit.MINUTES);
            }
            reopened.close().get(2, TimeUnit.MINUTES);
            assertThat(scheduler.uncaught).isEmpty();
        }
    }

    private static Store open(StoreSettings settings, ThreadScheduler scheduler) {
        return Store.open(
                settings,
                new LocalDisk(),
                scheduler,
                new Simulation(1).clock(),
                SimulatedStore.settingsOf(TABLES, new Options().replicated()));
    }

    private CompletableFuture<Void> client(Store store, Loop loop, Random random) {
        CompletableFuture<Void> steps = completedFuture(null);
        for (int i = 0; i < WRITES_PER_CLIENT; i++) {
            int written = random.nextInt(KEYS);
            steps = steps.thenComposeAsync(_ -> write(store, loop, written), loop);
            for (Direction direction : Direction.values()) {
                int read = random.nextInt(KEYS);
                steps = steps.thenComposeAsync(_ -> check(store, loop, read, direction), loop);
            }
        }
        return steps;
    }

    private CompletableFuture<Void> write(Store store, Loop loop, int key) {
        long timestamp = clock.incrementAndGet();
        return store.write(Mutation.of(TABLE, version(key, timestamp)), loop)
                .thenRun(() -> acknowledged.accumulateAndGet(key, timestamp, Math::max));
    }

    private CompletableFuture<Void> check(Store store, Loop loop, int key, Direction direction) {
        long atLeast = acknowledged.get(key);
        var query = new Query(TABLE, new Scope.Key(key(key)), Query.EVERY_ROW, direction, null, 1000, 0);
        return store.read(query, Part.WHOLE, loop).thenAccept(page -> {
            Partition found = page.data().partitions().next();
            if (found == null) {
                assertThat(atLeast).isZero();
                return;
            }
            CellReader cell = found.statics().reader();
            assertThat(cell.next()).isTrue();
            assertThat(cell.timestamp()).isGreaterThanOrEqualTo(atLeast);
            assertThat(page).isEqualTo(query.answerFrom(version(key, cell.timestamp())));
        });
    }

    private static Chunk version(int key, long timestamp) {
        ChunkWriter out = new ChunkWriter(4096).partition(key(key), Deletion.NONE, value(timestamp, 1));
        IntStream.range(0, ROWS).forEach(row -> out.add(new Row(RandomData.row(row), value(timestamp, 80))));
        return out.finish();
    }
}
