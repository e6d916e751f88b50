package dev.ringfort.cluster.healing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Table;
import dev.ringfort.storage.store.Loss;
import dev.ringfort.storage.store.LostDataException;
import dev.ringfort.storage.store.Maintenance;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

class HealerTest {
    private static final int REGISTERS = 300;

    private SimulatedCluster cluster;
    private Registers registers;
    private final SortedMap<Integer, Long> written = new TreeMap<>();

    @Test
    void aNodeHealsItselfAfterAFlipInAnyFileAndNeverAnswersWrongly() {
        for (int seed = 0; seed < 40; seed++) {
            start(seed, 3);
            Machine victim = cluster.machine(seed % 3);
            victim.crash();
            RandomGenerator random = cluster.simulation().random();
            List<Path> files = filesOf(
                    victim,
                    List.of("", "votes", "store", "store/log", "store/sstables").get(seed % 5));
            Path file = files.get(random.nextInt(files.size()));
            int size = (int) victim.disk().open(file).size();
            victim.disk()
                    .flipBit(
                            file, random.nextBoolean() ? random.nextInt(size) : random.nextInt(Math.min(size, 300)), 0);

            victim.start();
            cluster.settle();
            assertThat(Registers.valuesOf(victim.readAll(registers.all(), Consistency.ONE)))
                    .as("seed %d", seed)
                    .isEqualTo(written);
            verifyAndAwaitHealing(victim);
            assertThat(Registers.valuesOf(victim.readLocally(registers.all())))
                    .as("seed %d", seed)
                    .isEqualTo(written);
        }
    }

    @Test
    void aRefillWaitsForAReplicaThatMayBeAloneInHoldingAWrite() {
        start(1, 3);
        Machine victim = cluster.machine(0);
        cluster.machine(2).writeLocally(registers.set(REGISTERS, 7));
        written.put(REGISTERS, 7L);
        cluster.machine(2).crash();
        loseAllFiles(victim);

        cluster.simulation().runFor(Duration.ofSeconds(30));
        assertThatThrownBy(() -> victim.readLocally(registers.all())).isInstanceOf(LostDataException.class);
        assertThatThrownBy(() ->
                        cluster.simulation().await(victim.node().convergence().scrub(Set.of(registers.table()))))
                .isInstanceOf(NotHealedException.class);

        cluster.machine(2).start();
        verifyAndAwaitHealing(victim);
        assertThat(Registers.valuesOf(victim.readLocally(registers.all()))).isEqualTo(written);
    }

    @Test
    void twoReplicasThatHaveLostTheSameRangeHealFromTheThirdAndFromEachOther() {
        start(1, 3);
        cluster.machine(1).writeLocally(registers.set(REGISTERS, 7));
        written.put(REGISTERS, 7L);
        cluster.machine(2).crash();
        loseAllFiles(cluster.machine(0));
        loseAllFiles(cluster.machine(1));
        cluster.machine(2).start();

        for (Machine victim : cluster.machines().subList(0, 2)) {
            verifyAndAwaitHealing(victim);
            assertThat(Registers.valuesOf(victim.readLocally(registers.all()))).isEqualTo(written);
        }
    }

    @Test
    void whereNoReplicaIsIntactReadsFailUntilAScrubWhichKeepsAllThatAnyCanRead() {
        start(1, 2);
        cluster.machines().forEach(Machine::crash);
        for (int i = 0; i < 2; i++) {
            Machine machine = cluster.machine(i);
            // Each loses another frame, so both lose the whole ring.
            machine.disk().flipBit(filesOf(machine, "store/log").getLast(), 30 + 400 * i, 0);
            machine.start();
        }
        cluster.settle();
        cluster.simulation().runFor(Duration.ofSeconds(10));
        assertThatThrownBy(() -> cluster.machine(0).readAll(registers.all(), Consistency.ONE))
                .hasMessageContainingAll(".log", "scrub");

        assertThat(cluster.simulation()
                        .await(cluster.machine(0).node().convergence().scrub(Set.of(registers.table()))))
                .map(Loss::table)
                .containsExactlyInAnyOrderElementsOf(cluster.machine(0).cluster().metadata().schema().stored().stream()
                        .map(Table::id)
                        .toList());
        for (Machine machine : cluster.machines()) {
            verifyAndAwaitHealing(machine);
            assertThat(Registers.valuesOf(machine.readLocally(registers.all()))).isEqualTo(written);
        }
    }

    /** Leaves writes in SSTables and in the log of every node. */
    private void start(int seed, int nodes) {
        cluster = SimulatedCluster.of(seed, Collections.nCopies(nodes, "dc").toArray(String[]::new));
        cluster.awaitVoters();
        registers = new Registers(cluster.createTable(new Replication.Simple(nodes)));
        written.clear();
        for (int i = 0; i < REGISTERS; i++) {
            cluster.simulation().await(cluster.machine(0).write(registers.set(i, i + 1), Consistency.ALL));
            written.put(i, i + 1L);
            if (i == REGISTERS - 20) {
                cluster.machines()
                        .forEach(machine ->
                                cluster.simulation().await(maintenance(machine).flush(Set.of(registers.table()))));
                cluster.machines().forEach(machine -> {
                    machine.crash();
                    machine.start();
                });
                cluster.settle();
            }
        }
        cluster.simulation().runFor(Duration.ofSeconds(1));
    }

    private void loseAllFiles(Machine machine) {
        machine.crash();
        filesOf(machine, "store/sstables").forEach(machine.disk()::delete);
        machine.start();
        cluster.settle();
    }

    private void verifyAndAwaitHealing(Machine machine) {
        var _ = cluster.simulation().await(maintenance(machine).verify(Set.of(registers.table())));
        cluster.simulation().runUntil(() -> maintenance(machine).losses().isEmpty());
    }

    private static Maintenance maintenance(Machine machine) {
        return machine.node().store().maintenance();
    }

    private static List<Path> filesOf(Machine machine, String folder) {
        return machine.disk().list(Machine.FOLDER.resolve(folder)).stream()
                .filter(path -> !Set.of("store", "votes", "log", "sstables")
                        .contains(path.getFileName().toString()))
                .toList();
    }
}
