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
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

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
    private TableSettings everyTable;
    SimulatedScheduler scheduler;
    Store store;

    SimulatedStore(long seed, long memory) {
        this(seed, memory, new Options().replicated());
    }

    SimulatedStore(long seed, long memory, TableSettings everyTable) {
        this(seed, new StoreSettings(FOLDER, memory, 1L << 30), everyTable);
    }

    /** Opens what is on the disk. */
    SimulatedStore(long seed, long memory, SimulatedDisk disk) {
        this(seed, new StoreSettings(FOLDER, memory, 1L << 30), new Options().replicated(), disk::copy);
    }

    SimulatedStore(long seed, StoreSettings settings, TableSettings everyTable) {
        this(seed, settings, everyTable, SimulatedDisk::new);
    }

    private SimulatedStore(
            long seed,
            StoreSettings settings,
            TableSettings everyTable,
            Function<RandomGenerator, SimulatedDisk> disks) {
        this.everyTable = everyTable;
        this.seed = seed;
        simulation = new Simulation(seed);
        random = simulation.random();
        disk = disks.apply(random);
        this.settings = settings;
        open(TABLES);
    }

    void open(Set<TableId> tables) {
        scheduler = new SimulatedScheduler(simulation);
        store = Store.open(settings, disk, scheduler, simulation.clock(), settingsOf(tables, everyTable));
        store.repairs().settledBefore(Long.MAX_VALUE);
    }

    static Map<TableId, TableSettings> settingsOf(Set<TableId> tables, TableSettings each) {
        return tables.stream().collect(Collectors.toMap(id -> id, _ -> each));
    }

    void setTables(Set<TableId> tables) {
        store.setTables(settingsOf(tables, everyTable));
    }

    void configure(TableSettings next) {
        everyTable = next;
        setTables(TABLES);
    }

    long now() {
        return simulation.clock().seconds();
    }

    TableFigures figures() {
        return store.figures(TABLE).orElseThrow();
    }

    /** A value that does not compress, and lives for ever if the TTL is zero. */
    Cells noise(long timestamp, int length, int ttl) {
        byte[] value = new byte[length];
        random.nextBytes(value);
        return new CellWriter(32)
                .value(Cells.FIRST_USER_COLUMN, Bytes.EMPTY, Bytes.wrap(value), timestamp, ttl, now())
                .finish();
    }

    Chunk noisyRows(int firstKey, int endKey, long timestamp, int length) {
        var out = new ChunkWriter(256);
        IntStream.range(firstKey, endKey)
                .mapToObj(SimulatedStore::key)
                .sorted()
                .forEach(key -> out.partition(key, Deletion.NONE, Cells.NONE)
                        .add(new Row(Clustering.SOLE_ROW, noise(timestamp, length, 0))));
        return out.finish();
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
        simulation.await(store.maintenance().flush(TABLES));
    }

    void compact() {
        simulation.await(store.maintenance().compact(TABLES));
    }

    @CanIgnoreReturnValue
    Page read(Query query) {
        return read(query, Part.WHOLE);
    }

    private Page read(Query query, Part part) {
        return simulation.await(store.read(query, part, scheduler.controlLoop()));
    }

    @CanIgnoreReturnValue
    Chunk readAll(TableId table) {
        return readAll(table, Part.WHOLE);
    }

    Chunk readAll(TableId table, Part part) {
        Query query = Query.everything(table, new Scope.Range(TokenRange.ALL), 0);
        List<Chunk> pages = new ArrayList<>();
        for (Page page = read(query, part); ; page = read(query.resumed(page.end(), Integer.MAX_VALUE), part)) {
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
