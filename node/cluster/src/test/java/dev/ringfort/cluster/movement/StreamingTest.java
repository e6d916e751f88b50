package dev.ringfort.cluster.movement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.gossip.MoveProgress;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.sim.SimulatedDisk;
import dev.ringfort.core.sim.Simulation;
import dev.ringfort.storage.store.Maintenance;
import dev.ringfort.storage.store.TableFigures;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamingTest {
    private static final int ROWS = 2000;
    private static final int ROW_BYTES = 1000;

    private final SimulatedCluster cluster = SimulatedCluster.of(1, "east", "east", "east");
    private final Simulation simulation = cluster.simulation();
    private final Rows rows = Rows.written(cluster, Rows.inEast(3), ROWS, ROW_BYTES);
    private final Machine joiner = cluster.addMachine("east", "rack1");

    @BeforeEach
    void letRepairCoverTheRows() {
        simulation.runFor(Duration.ofSeconds(70));
    }

    @Test
    void itKeepsToTheLimitAndShowsItsProgressOnEveryNode() {
        limitTo(50_000);
        joiner.start();

        simulation.runFor(Duration.ofSeconds(10));

        assertThat(cluster.machines()).allSatisfy(machine -> {
            MoveProgress.Transfer transfer = transferSeenBy(machine);
            assertThat(transfer.receiver()).isEqualTo(joiner.node().id());
            assertThat(transfer.copiedBytes()).isBetween(200_000L, 3 * 500_000L);
            assertThat(transfer.totalBytes()).isBetween(1_200_000L, 1_800_000L);
        });
        limitTo(0);
        rows.assertEachIsOnExactlyItsReplicas();
    }

    @Test
    void aReceiverThatRestartsGoesOnWhereItWas() {
        limitTo(50_000);
        joiner.start();
        simulation.runFor(Duration.ofSeconds(20));
        long before = transferSeenBy(cluster.machine(0)).copiedBytes();
        assertThat(before).isGreaterThan(800_000);

        joiner.crash();
        joiner.start();
        simulation.runFor(Duration.ofSeconds(3));

        assertThat(transferSeenBy(cluster.machine(0)).copiedBytes()).isGreaterThan(before * 3 / 4);
        rows.assertEachIsOnExactlyItsReplicas();
    }

    @Test
    void repairedDataArrivesAsRepaired() {
        joiner.start();
        simulation.await(joiner.node().ready());

        TableFigures figures =
                joiner.node().store().figures(rows.registers().table()).orElseThrow();
        assertThat(figures.bytes()).isGreaterThan(ROWS * ROW_BYTES / 2);
        assertThat(figures.unrepairedBytes()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aDamagedBlockIsNotSpread(int victim) {
        SimulatedDisk disk = cluster.machine(victim).disk();
        disk.list(Machine.FOLDER.resolve("store/sstables")).forEach(file -> disk.flipBit(file, 100, 0));

        joiner.start();

        simulation.await(joiner.node().ready());
        assertThat(simulation.await(joiner.node()
                        .store()
                        .maintenance()
                        .verify(Set.of(rows.registers().table()))))
                .isEmpty();
        assertThat(Registers.valuesOf(joiner.readAll(rows.registers().all(), Consistency.ONE)))
                .hasSize(ROWS);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aSenderThatHealsDuringTheMoveSendsWhatItWasRefilledWith(int victim) {
        limitTo(20_000);
        joiner.start();
        simulation.runFor(Duration.ofSeconds(5));
        SimulatedDisk disk = cluster.machine(victim).disk();
        Maintenance store = cluster.machine(victim).node().store().maintenance();
        disk.list(Machine.FOLDER.resolve("store/sstables")).forEach(file -> disk.flipBit(file, 100, 0));
        assertThat(simulation.await(store.verify(Set.of(rows.registers().table()))))
                .isNotEmpty();
        simulation.runUntil(() -> store.losses().isEmpty());
        assertThat(joiner.isReady()).isFalse();

        limitTo(0);

        rows.assertEachIsOnExactlyItsReplicas();
    }

    @Test
    void aReceiverWithoutRoomSaysSoAndGoesOnWhenThereIs() {
        joiner.disk().setCapacity(600 << 10);
        joiner.start();
        simulation.runFor(Duration.ofSeconds(10));

        assertThat(progressSeenBy(cluster.machine(1)).obstacle()).contains("the disk is full");

        joiner.disk().setCapacity(100 << 20);
        rows.assertEachIsOnExactlyItsReplicas();
    }

    @Test
    void aDatacenterGrowsWhileAnotherIsDown() {
        Machine west = cluster.addMachine("west", "rack1");
        west.start();
        simulation.await(west.node().ready());
        simulation.runFor(Duration.ofSeconds(20));
        simulation.await(west.replicate(
                rows.registers().table(), new Replication.ByDatacenter(new TreeMap<>(Map.of("east", 3, "west", 1)))));
        simulation.runUntil(() -> west.cluster().metadata().move() == null);
        west.crash();

        joiner.start();

        simulation.await(joiner.node().ready());
        assertThat(Registers.valuesOf(joiner.readAll(rows.registers().all(), Consistency.LOCAL_ONE)))
                .hasSize(ROWS);
    }

    private void limitTo(long bytesPerSecond) {
        cluster.machines()
                .subList(0, 3)
                .forEach(machine -> machine.node().movement().limitStreaming(bytesPerSecond));
    }

    private static MoveProgress progressSeenBy(Machine machine) {
        return machine.node().movement().progress(machine.cluster().metadata()).orElseThrow();
    }

    private static MoveProgress.Transfer transferSeenBy(Machine machine) {
        return progressSeenBy(machine).transfers().getFirst();
    }
}
