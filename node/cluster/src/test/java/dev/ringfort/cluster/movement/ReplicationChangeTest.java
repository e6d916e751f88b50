package dev.ringfort.cluster.movement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.CoordinationException;
import dev.ringfort.cluster.metadata.MoveRefusedException;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.cluster.sim.Workload;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.sim.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicationChangeTest {
    private static final int ROWS = 200;

    private final SimulatedCluster cluster = SimulatedCluster.of(1, "east", "east", "east", "east");
    private final Simulation simulation = cluster.simulation();

    @ParameterizedTest
    @CsvSource({"1, 3", "3, 1", "2, 4"})
    void everyRowEndsOnExactlyItsNewReplicas(int from, int to) {
        Registers registers = filled(from);

        simulation.await(cluster.machine(1).replicate(registers.table(), new Replication.Simple(to)));
        assertThat(cluster.machines())
                .allSatisfy(machine -> assertThat(Registers.valuesOf(machine.readAll(registers.all(), Consistency.ONE)))
                        .hasSize(ROWS));
        simulation.runFor(Duration.ofSeconds(5));

        assertThat(copies(registers)).isEqualTo(to * ROWS);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void noQuorumRequestFailsOrReadsStaleWhileTheFactorGoesUpAndDown(long seed) {
        var changing = SimulatedCluster.of(seed, "east", "east", "east", "east");
        TableId table = changing.createTable(new Replication.Simple(1));
        var workload = new Workload(changing, table, Consistency.QUORUM);

        for (int factor : List.of(3, 1, 4, 2, 1, 3, 2, 3)) {
            changing.simulation().await(changing.machine(factor - 1).replicate(table, new Replication.Simple(factor)));
        }
        workload.finish();

        assertThat(workload.failed()).isZero();
    }

    @Test
    void aDatacenterThatIsStillFillingIsUnavailableRatherThanEmpty() {
        Machine west = cluster.addMachine("west", "rack1");
        west.start();
        cluster.settle();
        cluster.awaitVoters();
        var registers =
                new Registers(cluster.createTable(new Replication.ByDatacenter(new TreeMap<>(Map.of("east", 4)))));
        simulation.await(cluster.machine(0).write(registers.set(1, 10), Consistency.ALL));
        cluster.isolate(List.of(cluster.machine(3)));

        simulation.await(west.replicate(
                registers.table(), new Replication.ByDatacenter(new TreeMap<>(Map.of("east", 4, "west", 1)))));

        assertThatThrownBy(() -> west.readAll(registers.get(1), Consistency.LOCAL_ONE))
                .isInstanceOf(CoordinationException.Unavailable.class);
        assertThatThrownBy(() -> simulation.await(west.replicate(registers.table(), new Replication.Simple(1))))
                .isInstanceOf(MoveRefusedException.class);
        cluster.network().heal();
        simulation.runUntil(() -> west.cluster().metadata().move() == null);
        assertThat(Registers.valueOf(west.readAll(registers.get(1), Consistency.LOCAL_ONE)))
                .isEqualTo(10);
    }

    @Test
    void aChangeIsRefusedWhileOneOfItsReplicasIsDown() {
        cluster.awaitVoters();
        Registers registers = filled(3);
        cluster.machine(3).crash();
        cluster.settle();

        assertThatThrownBy(() ->
                        simulation.await(cluster.machine(0).replicate(registers.table(), new Replication.Simple(2))))
                .isInstanceOf(MoveRefusedException.class)
                .hasMessageContaining(cluster.machine(3).node().id().toString());
        assertThat(cluster.machine(0).cluster().metadata().move()).isNull();
    }

    @Test
    void aChangeThatIsStuckCanBeTakenBack() {
        cluster.awaitVoters();
        Registers registers = filled(3);
        Machine driver = cluster.machine(0);
        Futures.forget(driver.replicate(registers.table(), new Replication.Simple(2)));
        simulation.runUntil(() -> driver.cluster().metadata().move() != null);
        cluster.machine(3).crash();
        cluster.settle();

        simulation.await(driver.replicate(registers.table(), new Replication.Simple(3)));

        assertThat(driver.cluster().metadata().move()).isNull();
        assertThat(Registers.valuesOf(driver.readAll(registers.all(), Consistency.QUORUM)))
                .hasSize(ROWS);
    }

    @Test
    void anotherMemberFinishesTheMoveOfADriverThatDied() {
        Machine west = cluster.addMachine("west", "rack1");
        west.start();
        cluster.settle();
        cluster.awaitVoters();
        Registers registers = filled(new Replication.ByDatacenter(new TreeMap<>(Map.of("east", 1))));

        Futures.forget(
                west.replicate(registers.table(), new Replication.ByDatacenter(new TreeMap<>(Map.of("east", 3)))));
        simulation.runUntil(() -> cluster.machine(0).cluster().metadata().move() != null);
        west.crash();
        simulation.runUntil(() -> cluster.machine(0).cluster().metadata().move() == null);

        assertThat(copies(registers)).isEqualTo(3 * ROWS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rowsThatAFailedCleanupHasLeftDoNotReturnWithTheirRange(boolean restart) {
        cluster.awaitVoters();
        var registers = new Registers(cluster.createTableWithoutGrace(new Replication.Simple(3)));
        Machine driver = cluster.machine(0);
        Machine stuck = cluster.machine(3);
        writeEach(row -> registers.set(row, 10));
        simulation.await(stuck.node().store().maintenance().flush(Set.of(registers.table())));
        Futures.forget(driver.replicate(registers.table(), new Replication.Simple(1)));
        simulation.runUntil(() -> stuck.cluster().metadata().hasSwitched());
        stuck.disk().refuseToReplace(path -> path.endsWith("manifest"));
        simulation.runFor(Duration.ofSeconds(5));
        writeEach(row -> registers.delete(row, 11, simulation.clock().seconds()));
        simulation.runFor(Duration.ofMinutes(3));
        cluster.machines()
                .subList(0, 3)
                .forEach(machine ->
                        simulation.await(machine.node().store().maintenance().compact(Set.of(registers.table()))));
        assertThat(liveRowsOn(stuck, registers))
                .as("rows that the cleanup has left")
                .isPositive();
        if (restart) {
            stuck.crash();
            stuck.start();
            cluster.settle();
        }

        Futures.forget(driver.replicate(registers.table(), new Replication.Simple(3)));
        simulation.runFor(Duration.ofSeconds(30));
        stuck.disk().refuseToReplace(_ -> false);
        simulation.runUntil(() -> driver.cluster().metadata().move() == null);
        simulation.runFor(Duration.ofSeconds(30));

        assertThat(cluster.machines())
                .allSatisfy(
                        machine -> assertThat(liveRowsOn(machine, registers)).isZero());
    }

    private static long liveRowsOn(Machine machine, Registers registers) {
        return IntStream.range(0, ROWS)
                .mapToObj(row ->
                        machine.readLocally(registers.get(row)).partitions().next())
                .filter(partition -> partition != null && partition.deletion().isNone())
                .count();
    }

    private Registers filled(int factor) {
        return filled(new Replication.Simple(factor));
    }

    private Registers filled(Replication replication) {
        var registers = new Registers(cluster.createTable(replication));
        writeEach(row -> registers.set(row, 10));
        return registers;
    }

    private void writeEach(IntFunction<Mutation> ofRow) {
        simulation.await(Futures.all(IntStream.range(0, ROWS)
                .mapToObj(row -> cluster.machine(0).write(ofRow.apply(row), Consistency.ALL))
                .toList()));
    }

    private int copies(Registers registers) {
        return cluster.running().stream()
                .mapToInt(machine ->
                        Registers.valuesOf(machine.readLocally(registers.all())).size())
                .sum();
    }
}
