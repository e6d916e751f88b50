package dev.ringfort.cluster.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.CoordinationException;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.cluster.sim.model.ViewShape;
import dev.ringfort.cluster.transaction.Claim;
import dev.ringfort.cluster.transaction.Errand;
import dev.ringfort.cluster.transaction.Transaction;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.Keys;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.schema.TableOptions;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.view.Address;
import dev.ringfort.core.view.Projection;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ViewsTest {
    private static final Duration AUDITED = Duration.ofSeconds(90);
    private static final Replication THREE = new Replication.Simple(3);

    private SimulatedCluster cluster;
    private long timestamp;

    @AfterEach
    void discard() {
        cluster.discard();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void racingQuorumWritesAreInTheViewsOnceTheyAreAcknowledged(int seed) {
        start(seed, 5, THREE);
        createViews();
        RandomGenerator random = cluster.simulation().random();
        cluster.network().delay((_, _) -> random.nextLong(20_000_000));
        for (int round = 0; round < 40; round++) {
            List<CompletableFuture<Void>> writes = new ArrayList<>();
            for (int i = 0; i < 6; i++) {
                long stamp = 10L * round + random.nextInt(30);
                Mutation write = switch (random.nextInt(8)) {
                    case 0 -> deletion(random.nextInt(2), stamp);
                    case 1 ->
                        row(
                                random.nextInt(2),
                                random.nextInt(2),
                                new CellWriter(16)
                                        .erasure(Cells.ROW, stamp, now())
                                        .finish());
                    default -> row(random.nextInt(2), random.nextInt(2), value(random.nextInt(3), stamp));
                };
                writes.add(cluster.machine(random.nextInt(5)).write(write, Consistency.QUORUM));
            }
            cluster.simulation().await(Futures.all(writes));
            assertViewsFollow(Consistency.QUORUM);
        }
    }

    @Test
    void aWriteThatOvertakesOneWhichIsSlowToReadStillEndsTheOldRow() {
        start(8, 1, new Replication.Simple(1));
        createViews();
        Machine machine = cluster.machine(0);
        Bytes filler = Bytes.wrap(new byte[5000]);
        IntStream.range(0, 100)
                .forEach(row -> write(row(
                        1,
                        row,
                        new CellWriter(64)
                                .value(Cells.FIRST_USER_COLUMN, Bytes.EMPTY, filler, 1, 0, 0)
                                .finish())));
        write(row(1, 100, value(0, 1)));
        cluster.simulation().await(machine.node().store().maintenance().flush(Set.of(base().id())));
        var all = new ChunkWriter(256).partition(Registers.key(1), Deletion.NONE, Cells.NONE);
        IntStream.rangeClosed(0, 100).forEach(row -> all.add(new Row(place(row), value(10, 10))));
        Mutation slow = Mutation.of(base().id(), all.finish());
        for (int i = 0; i < 3; i++) {
            var _ = machine.readLocally(new Address(Registers.key(1), place(100)).query(base().id(), 0));
        }

        cluster.simulation()
                .await(machine.onLoop(loop -> Futures.all(Stream.of(slow, row(1, 100, value(11, 11)))
                        .map(write -> machine.cluster().coordinator(loop).write(List.of(write), Consistency.ONE))
                        .toList())));
        assertViewsFollow(Consistency.ONE);
    }

    @Test
    void aViewIsBuiltFromWhatIsThereWhileWritesGoOn() {
        start(1, 4, THREE);
        IntStream.range(0, 30).forEach(key -> fill(key, 100));
        List<CompletableFuture<?>> work = new ArrayList<>(List.of(defineViews()));
        for (int i = 0; i < 300; i++) {
            work.add(cluster.machine(i % 4).write(row(i % 30, i / 30, value(i, ++timestamp)), Consistency.QUORUM));
            cluster.simulation().runFor(Duration.ofNanos(200_000));
        }
        cluster.simulation().await(Futures.all(work));
        awaitBuilt();

        assertThat(facts(base(), Consistency.QUORUM)).hasSize(3000);
        assertViewsFollow(Consistency.QUORUM);
    }

    @ParameterizedTest
    @ValueSource(strings = {"partition", "named rows", "move", "keyed"})
    void aWriteThatReplacesMoreThanReplicasReportIsInTheViewsAtOnce(String kind) {
        start(2, 3, THREE);
        createViews();
        fillWithLargeRows();
        var named = new ChunkWriter(256).partition(Registers.key(1), Deletion.NONE, Cells.NONE);
        Cells cells = kind.equals("move")
                ? value(1, ++timestamp)
                : new CellWriter(16).erasure(Cells.ROW, ++timestamp, now()).finish();
        IntStream.range(0, 100).forEach(row -> named.add(new Row(place(row), cells)));
        switch (kind) {
            case "partition" -> write(deletion(1, timestamp));
            case "keyed" ->
                cluster.simulation()
                        .await(cluster.machine(0)
                                .lead(
                                        new Errand(
                                                deletion(1, timestamp).updates().getFirst(),
                                                false,
                                                new Claim(Bytes.utf8("key"), Bytes.EMPTY, 60, now()),
                                                60),
                                        Consistency.QUORUM));
            default -> write(Mutation.of(base().id(), named.finish()));
        }

        assertThat(facts(base(), Consistency.QUORUM)).hasSize(kind.equals("move") ? 100 : 0);
        assertViewsFollow(Consistency.QUORUM);
    }

    @Test
    void anAuditLeavesAloneWhatASlowSweepHasTakenOut() {
        start(7, 3, THREE);
        createViews();
        fillWithLargeRows();
        cluster.simulation().runFor(Duration.ofSeconds(10));
        Set<InetAddress> ofSweep = Set.of(cluster.machine(0).address());
        for (int round = 0; round < 8; round++) {
            cluster.network().delay((from, _) -> ofSweep.contains(from) ? 900_000_000 : 100_000);
            write(deletion(1, ++timestamp));
            cluster.network().delay((_, _) -> 100_000);
            assertViewsFollow(Consistency.QUORUM);
            fillWithLargeRows();
        }
        assertThat(views()).allMatch(view -> view.view().era() == 0);
    }

    @Test
    void writesThatALeaderOrPaxosAppliesReachTheViews() {
        start(3, 3, THREE);
        createViews();
        write(row(1, 1, value(1, ++timestamp)));
        var claim = new Claim(Bytes.utf8("key"), Bytes.EMPTY, 60, now());
        cluster.simulation()
                .await(cluster.machine(1)
                        .lead(
                                new Errand(
                                        row(1, 1, value(2, ++timestamp))
                                                .updates()
                                                .getFirst(),
                                        false,
                                        claim,
                                        60),
                                Consistency.ONE));
        assertViewsFollow(Consistency.ALL);

        Transaction transaction =
                new Errand(row(1, 1, value(3, ++timestamp)).updates().getFirst(), false, null, 60).in(null, now());
        cluster.simulation()
                .await(cluster.machine(2).transact(transaction, null, Consistency.QUORUM, Consistency.QUORUM));
        assertViewsFollow(Consistency.QUORUM);
    }

    @Test
    void ghostsMissingRowsAndWrongCellsAreMendedAndCounted() {
        start(4, 3, THREE);
        createViews();
        fill(1, 5);
        cluster.simulation().runFor(AUDITED);
        assertThat(Stream.of(Findings.Kind.values()).mapToLong(this::mended).sum())
                .isZero();

        cluster.machine(1).writeLocally(row(2, 0, value(7, ++timestamp)));
        plant(cluster.machine(2), row(3, 0, value(8, Long.MAX_VALUE / 2)));
        plant(cluster.machine(0), row(1, 0, value(9, Long.MAX_VALUE / 2)));
        cluster.simulation().runFor(AUDITED);

        assertEachReplicaFollows();
        assertThat(mended(Findings.Kind.MISSING)).isEqualTo(2);
        assertThat(mended(Findings.Kind.GHOST)).isEqualTo(3);
        assertThat(mended(Findings.Kind.WRONG)).isEqualTo(1);

        // Older than what was planted, and so would be hidden by it.
        write(row(1, 0, value(9, ++timestamp)));
        write(row(3, 0, value(8, ++timestamp)));
        assertViewsFollow(Consistency.QUORUM);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aViewWhoseFilesAreRemovedIsRefilledOrBuiltAgain(int replicas) {
        start(5, replicas, new Replication.Simple(replicas));
        fill(1, 50);
        Machine machine = cluster.machine(0);
        cluster.simulation().await(machine.node().store().maintenance().flush(Set.of(base().id())));
        Path folder = Machine.FOLDER.resolve("store/sstables");
        List<Path> ofBase = machine.disk().list(folder);
        createViews();
        cluster.simulation()
                .await(machine.node()
                        .store()
                        .maintenance()
                        .flush(views().map(Table::id).collect(Collectors.toSet())));
        machine.kill();
        List<Path> ofViews = machine.disk().list(folder).stream()
                .filter(file -> !ofBase.contains(file))
                .toList();
        assertThat(ofViews).isNotEmpty();
        ofViews.forEach(machine.disk()::delete);
        machine.start();
        cluster.settle();
        cluster.simulation().runFor(Duration.ofSeconds(5));

        assertThat(facts(base(), Consistency.ONE)).hasSize(50);
        assertEachReplicaFollows();
    }

    @Test
    void aWriteSucceedsWhileTheViewsReplicaIsDownAndReachesItLater() {
        start(6, 3, new Replication.Simple(1));
        createViews();
        cluster.machine(2).kill();
        cluster.settle();
        List<CompletableFuture<Void>> writes = IntStream.range(0, 60)
                .mapToObj(i -> cluster.machine(0).write(row(i, i, value(i, ++timestamp)), Consistency.ONE))
                .toList();
        cluster.simulation().runFor(Duration.ofSeconds(2));
        assertThat(writes)
                .filteredOn(CompletableFuture::isCompletedExceptionally)
                .allMatch(write -> write.exceptionNow() instanceof CoordinationException.Unavailable);
        cluster.machine(2).start();
        cluster.settle();
        cluster.simulation().runFor(Duration.ofSeconds(20));

        assertThat(facts(base(), Consistency.ONE)).hasSize((int) writes.stream()
                .filter(write -> !write.isCompletedExceptionally())
                .count());
        assertViewsFollow(Consistency.ONE);
    }

    private void start(long seed, int nodes, Replication replication) {
        cluster = SimulatedCluster.of(seed, Collections.nCopies(nodes, "east").toArray(String[]::new));
        Keyspace keyspace = Keyspace.empty("ks", replication)
                .with(ViewShape.base(new TableId(1), "ks", "t", TableOptions.DEFAULTS));
        cluster.simulation()
                .await(cluster.machine(0)
                        .cluster()
                        .changeSchema(metadata -> metadata.schema().with(keyspace)));
    }

    private CompletableFuture<Boolean> defineViews() {
        Keyspace next = keyspace()
                .with(ViewShape.BY_VALUE.define(new TableId(2), base()))
                .with(ViewShape.BY_ROW.define(new TableId(3), base()));
        return cluster.machine(0)
                .cluster()
                .changeSchema(metadata -> metadata.schema().with(next));
    }

    private void createViews() {
        cluster.simulation().await(defineViews());
        awaitBuilt();
    }

    private void awaitBuilt() {
        cluster.simulation().runUntil(() -> views().noneMatch(Table::isUnbuilt));
    }

    private void assertViewsFollow(Consistency level) {
        Set<ViewShape.Fact> expected = facts(base(), level);
        assertThat(views())
                .hasSize(2)
                .allSatisfy(view -> assertThat(facts(view, level)).isEqualTo(expected));
    }

    private void assertEachReplicaFollows() {
        for (Machine machine : cluster.machines()) {
            Set<ViewShape.Fact> expected = ViewShape.factsIn(base(), machine.readLocally(everything(base())));
            assertThat(views())
                    .noneMatch(Table::isUnbuilt)
                    .allSatisfy(view -> assertThat(ViewShape.factsIn(view, machine.readLocally(everything(view))))
                            .isEqualTo(expected));
        }
    }

    /** Gives one replica of each view the rows for a write that the base never got. */
    private void plant(Machine machine, Mutation write) {
        views().forEach(view -> new Projection(base(), view)
                .changes(List.of(write.updates().getFirst().data()), now())
                .forEach(row -> row.mutations(view.id()).forEach(machine::writeLocally)));
    }

    private long mended(Findings.Kind kind) {
        return cluster.machines().stream()
                .mapToLong(
                        machine -> machine.node().convergence().viewFindings().mended(kind))
                .sum();
    }

    private Set<ViewShape.Fact> facts(Table table, Consistency level) {
        Machine via = cluster.machine(
                cluster.simulation().random().nextInt(cluster.machines().size()));
        return ViewShape.factsIn(table, via.readAll(everything(table), level));
    }

    private static Query everything(Table table) {
        return Query.everything(table.id(), new Scope.Range(TokenRange.ALL), 0);
    }

    private void fill(int key, int rows) {
        var out = new ChunkWriter(256).partition(Registers.key(key), Deletion.NONE, Cells.NONE);
        IntStream.range(0, rows).forEach(row -> out.add(new Row(place(row), value(row, ++timestamp))));
        write(Mutation.of(base().id(), out.finish()));
    }

    private void fillWithLargeRows() {
        Bytes large = Bytes.wrap(new byte[40_000]);
        for (int row = 0; row < 100; row++) {
            write(row(
                    1,
                    row,
                    new CellWriter(64)
                            .value(Cells.FIRST_USER_COLUMN, Bytes.EMPTY, large, ++timestamp, 0, 0)
                            .finish()));
        }
    }

    private void write(Mutation mutation) {
        cluster.simulation().await(cluster.machine(0).write(mutation, Consistency.ALL));
    }

    private Mutation row(int key, int row, Cells cells) {
        return Mutation.of(
                base().id(),
                new ChunkWriter(64)
                        .partition(Registers.key(key), Deletion.NONE, Cells.NONE)
                        .add(new Row(place(row), cells))
                        .finish());
    }

    private Mutation deletion(int key, long stamp) {
        return Mutation.of(
                base().id(),
                new ChunkWriter(64)
                        .partition(Registers.key(key), new Deletion(stamp, now()), Cells.NONE)
                        .finish());
    }

    private Clustering place(int row) {
        return new Keys(base()).place(List.of(Numbers.of(row, 1)), Clustering.ROW);
    }

    private static Cells value(int value, long stamp) {
        return new CellWriter(32)
                .value(Cells.FIRST_USER_COLUMN, Bytes.EMPTY, Numbers.ofInt(value), stamp, 0, 0)
                .finish();
    }

    private long now() {
        return cluster.machine(0).clock().seconds();
    }

    private Table base() {
        return keyspace().table("t").orElseThrow();
    }

    private Stream<Table> views() {
        return keyspace().viewsOf("t").stream();
    }

    private Keyspace keyspace() {
        return cluster.machine(0).cluster().metadata().schema().keyspace("ks").orElseThrow();
    }
}
