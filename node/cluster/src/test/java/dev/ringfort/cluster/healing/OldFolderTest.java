package dev.ringfort.cluster.healing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.sim.SimulatedDisk;
import dev.ringfort.core.sim.Simulation;
import dev.ringfort.storage.store.Loss;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A data folder that is put back from an older copy counts as empty. */
class OldFolderTest {
    private final SimulatedCluster cluster = SimulatedCluster.of(1, "dc", "dc", "dc");
    private final Simulation simulation = cluster.simulation();
    private final Registers registers = new Registers(cluster.createTableWithoutGrace(new Replication.Simple(3)));
    private final Machine victim = cluster.machine(2);

    @BeforeEach
    void writeARowThatRepairCoversAndOneThatItDoesNot() {
        cluster.awaitVoters();
        write(registers.set(1, 1));
        simulation.runFor(Duration.ofSeconds(70));
        write(registers.set(2, 1));
    }

    @Test
    void rowsWhoseTombstonesArePurgedStayDeletedAndLaterWritesReturn() {
        SimulatedDisk snapshot = snapshotOf(victim);
        var later = new Registers(cluster.createTable(new Replication.Simple(3)));
        write(later.set(9, 9));
        deleteBothAndWriteAThird();

        putBack(victim, snapshot);
        cluster.settle();

        assertThat(Registers.valuesOf(victim.readAll(registers.all(), Consistency.ONE)))
                .isEqualTo(Map.of(3, 3L));
        assertAllEndWith(registers, Map.of(3, 3L));
        assertAllEndWith(later, Map.of(9, 9L));
    }

    @Test
    void itsHintsAndBatchesAreNotSent() {
        cluster.isolate(List.of(victim));
        simulation.runFor(Duration.ofSeconds(7));
        simulation.await(victim.write(registers.set(1, 1), Consistency.ONE));
        Futures.forget(victim.writeLogged(List.of(registers.set(1, 1), registers.set(2, 1)), Consistency.ONE));
        simulation.runFor(Duration.ofMillis(200));
        assertThat(victim.node().convergence().hintBytes()).isPositive();
        SimulatedDisk snapshot = snapshotOf(victim);
        cluster.network().heal();
        cluster.settle();
        deleteBothAndWriteAThird();

        putBack(victim, snapshot);

        assertAllEndWith(registers, Map.of(3, 3L));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, 300, 700, 1100, 5000})
    void twoOldFoldersGiveEachOtherNeitherRowsNorHints(int millisApart) {
        Machine other = cluster.machine(1);
        other.crash();
        simulation.runFor(Duration.ofSeconds(1));
        simulation.await(victim.write(registers.set(1, 1), Consistency.ONE));
        simulation.runFor(Duration.ofMillis(100));
        List<SimulatedDisk> snapshots = List.of(snapshotOf(other), snapshotOf(victim));
        other.start();
        cluster.settle();
        deleteBothAndWriteAThird();
        victim.crash();
        putBack(other, snapshots.getFirst());
        simulation.runUntil(() -> !lossesOf(other).isEmpty());
        cluster.network()
                .cut((from, to) -> Set.of(cluster.machine(0).address(), victim.address())
                        .equals(new HashSet<>(List.of(from, to))));

        simulation.runFor(Duration.ofMillis(millisApart));
        putBack(victim, snapshots.getLast());
        simulation.runFor(Duration.ofSeconds(20));
        cluster.network().heal();

        assertAllEndWith(registers, Map.of(3, 3L));
    }

    @Test
    void runningAloneForAWhileDoesNotHideIt() {
        SimulatedDisk snapshot = snapshotOf(victim);
        deleteBothAndWriteAThird();
        cluster.isolate(List.of(victim));
        putBack(victim, snapshot);
        simulation.runFor(Duration.ofMinutes(10));
        victim.crash();
        victim.start();

        cluster.network().heal();

        assertAllEndWith(registers, Map.of(3, 3L));
    }

    @Test
    void itVotesAgainOnlyInANewSeat() {
        SimulatedDisk snapshot = snapshotOf(victim);
        var _ = cluster.createTable(new Replication.Simple(1));
        simulation.runFor(Duration.ofSeconds(5));

        putBack(victim, snapshot);
        simulation.runUntil(() -> cluster.machine(0).cluster().voters().size() == 2);
        cluster.awaitVoters();

        cluster.machine(0).crash();
        TableId madeWithItsVote = cluster.createTable(new Replication.Simple(1));
        assertThat(victim.node().store().figures(madeWithItsVote)).isPresent();
    }

    @Test
    void aTableWithoutOtherReplicasKeepsWhatTheCopyHas() {
        var alone = new Registers(cluster.createTable(new Replication.Simple(1)));
        IntStream.range(0, 20).forEach(i -> write(alone.set(i, 1)));
        SimulatedDisk snapshot = snapshotOf(victim);
        deleteBothAndWriteAThird();

        putBack(victim, snapshot);
        cluster.settle();

        assertThat(Registers.valuesOf(victim.readAll(alone.all(), Consistency.ONE)))
                .hasSize(20);
    }

    @Test
    void copiesOfOneMomentOpenAsTheyAre() {
        List<SimulatedDisk> snapshots =
                cluster.machines().stream().map(this::snapshotOf).toList();
        deleteBothAndWriteAThird();
        cluster.machines().forEach(Machine::crash);

        for (int i = 0; i < snapshots.size(); i++) {
            cluster.machine(i).putBack(snapshots.get(i));
            cluster.machine(i).start();
        }
        cluster.settle();

        cluster.machines().forEach(machine -> assertThat(lossesOf(machine)).isEmpty());
        assertAllEndWith(registers, Map.of(1, 1L, 2, 1L));
    }

    @Test
    void aNodeThatWasMetOnceAndNeverAdmittedIsNoFalseWitness() {
        cluster.machine(0).crash();
        cluster.machine(1).crash();
        Machine visitor = cluster.addMachine("dc", "rack1");
        visitor.start();
        simulation.runFor(Duration.ofSeconds(5));
        visitor.crash();
        simulation.runFor(Duration.ofSeconds(5));

        visitor.start();
        simulation.runFor(Duration.ofSeconds(5));

        assertThat(victim.sees(visitor)).isTrue();
        assertThat(lossesOf(victim)).isEmpty();
    }

    private void deleteBothAndWriteAThird() {
        write(registers.delete(1, 2, simulation.clock().seconds()));
        write(registers.delete(2, 2, simulation.clock().seconds()));
        write(registers.set(3, 3));
        simulation.runFor(Duration.ofMinutes(3));
        for (Machine machine : cluster.machines()) {
            simulation.await(machine.node().store().maintenance().compact(Set.of(registers.table())));
            assertThat(machine.readLocally(registers.all()).partitions().toList())
                    .as("the tombstones are purged")
                    .hasSize(1);
        }
    }

    private void assertAllEndWith(Registers table, Map<Integer, Long> values) {
        simulation.runFor(Duration.ofMinutes(2));
        for (Machine machine : cluster.machines()) {
            assertThat(Registers.valuesOf(machine.readLocally(table.all())))
                    .as("on %s", machine)
                    .isEqualTo(values);
        }
    }

    private void write(Mutation mutation) {
        simulation.await(cluster.machine(0).write(mutation, Consistency.ALL));
    }

    private SimulatedDisk snapshotOf(Machine machine) {
        return machine.disk().copy(simulation.random());
    }

    private static void putBack(Machine machine, SimulatedDisk snapshot) {
        machine.crash();
        machine.putBack(snapshot);
        machine.start();
    }

    private static List<Loss> lossesOf(Machine machine) {
        return machine.node().store().maintenance().losses();
    }
}
