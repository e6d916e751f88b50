package dev.ringfort.storage.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.sim.SimulatedDisk;
import dev.ringfort.core.sim.SimulatedScheduler;
import dev.ringfort.core.sim.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;

/** A store on the simulator, with calls that run it until they are done. */
final class SimulatedStore {
    static final Path FOLDER = Path.of("/data");
    static final TableId TABLE = new TableId(1);
    static final TableId OTHER = new TableId(2);
    static final Set<TableId> TABLES = Set.of(TABLE, OTHER);

    final long seed;
    final Simulation simulation;
    final RandomGenerator random;
    final SimulatedDisk disk;
    private final StoreSettings settings;
    SimulatedScheduler scheduler;
    Store store;

    SimulatedStore(long seed, long memory) {
        this.seed = seed;
        simulation = new Simulation(seed);
        random = simulation.random();
        disk = new SimulatedDisk(random);
        settings = new StoreSettings(FOLDER, memory);
        open(TABLES);
    }

    void open(Set<TableId> tables) {
        scheduler = new SimulatedScheduler(simulation);
        store = Store.open(settings, disk, scheduler, tables);
    }

    void cutPower() {
        scheduler.stop();
        disk.beforeEachChange(_ -> {});
        disk.cutPower();
    }

    void crashAndOpen() {
        cutPower();
        open(TABLES);
    }

    void close() {
        simulation.await(store.close());
        scheduler.stop();
    }

    void idle() {
        simulation.runFor(Duration.ofSeconds(1));
    }

    CompletableFuture<Void> start(Mutation mutation) {
        return store.write(mutation, scheduler.requestLoops().get(random.nextInt(2)));
    }

    void write(TableId table, Chunk data) {
        simulation.await(start(Mutation.of(table, data)));
    }

    void flush() {
        simulation.await(store.flush(TABLES));
    }

    void compact() {
        simulation.await(store.compact(TABLES));
    }

    @CanIgnoreReturnValue
    Page read(Query query) {
        return simulation.await(store.read(query, scheduler.controlLoop()));
    }

    @CanIgnoreReturnValue
    Chunk readAll(TableId table) {
        Query query = Query.everything(table, new Scope.Range(TokenRange.ALL), 0);
        List<Chunk> pages = new ArrayList<>();
        for (Page page = read(query); ; page = read(query.resumed(page.end(), Integer.MAX_VALUE))) {
            pages.add(page.data());
            if (page.end() == null) {
                return RandomData.merge(pages);
            }
        }
    }

    /** Pages through the query, some pages at most, and compares each with the answer from the whole table. */
    void check(Query first, Chunk wholeTable) {
        Query query = first;
        for (int pages = 0; pages < 12; pages++) {
            Page page = read(query);
            assertThat(page).as("seed %d: %s", seed, query).isEqualTo(query.answerFrom(wholeTable));
            if (page.end() == null) {
                return;
            }
            query = query.resumed(page.end(), query.wantedRows());
        }
    }

    List<Path> files(String folder) {
        return disk.list(FOLDER.resolve(folder));
    }

    static PartitionKey key(int number) {
        return PartitionKey.of(new Encoder().i32(number).toBytes());
    }

    static Cells value(long timestamp, int length) {
        byte[] value = new byte[length];
        Arrays.fill(value, (byte) timestamp);
        return new CellWriter(32)
                .value(Cells.FIRST_USER_COLUMN, Bytes.EMPTY, Bytes.wrap(value), timestamp, 0, 0)
                .finish();
    }

    static Chunk row(PartitionKey key, Clustering place, Cells cells) {
        return new ChunkWriter(64)
                .partition(key, Deletion.NONE, Cells.NONE)
                .add(new Row(place, cells))
                .finish();
    }

    static Chunk soleRow(int key, long timestamp, int length) {
        return row(key(key), Clustering.SOLE_ROW, value(timestamp, length));
    }
}
