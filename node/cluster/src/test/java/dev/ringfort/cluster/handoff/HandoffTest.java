package dev.ringfort.cluster.handoff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.CoordinationException;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.sim.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HandoffTest {
    private final SimulatedCluster cluster = SimulatedCluster.of(1, "dc", "dc", "dc");
    private final Simulation simulation = cluster.simulation();

    @Test
    void aWriteAtAnyOutlivesAPowerCutInAHintAlone() {
        var registers = new Registers(cluster.createTable(new Replication.Simple(1)));
        Machine coordinator = cluster.machine(0);
        cluster.machine(1).crash();
        cluster.machine(2).crash();
        cluster.settle();

        IntStream.range(0, 30).forEach(i -> simulation.await(coordinator.write(registers.set(i, 1), Consistency.ANY)));
        assertThat(Registers.valuesOf(coordinator.readLocally(registers.all()))).hasSizeLessThan(30);
        coordinator.crash();
        simulation.runFor(Duration.ofMinutes(5));
        cluster.machines().forEach(Machine::start);
        cluster.settle();

        simulation.runUntil(() -> coordinator.node().convergence().hintBytes() == 0);
        assertThat(Registers.valuesOf(coordinator.readAll(registers.all(), Consistency.ONE)))
                .hasSize(30);
    }

    @Test
    void anUnavailableWriteLeavesNoHint() {
        var registers = new Registers(cluster.createTable(new Replication.Simple(3)));
        cluster.machine(2).crash();
        cluster.settle();

        assertThatThrownBy(() -> simulation.await(cluster.machine(0).write(registers.set(1, 1), Consistency.ALL)))
                .isInstanceOf(CoordinationException.Unavailable.class);
        assertThat(cluster.machine(0).node().convergence().hintBytes()).isZero();
        simulation.await(cluster.machine(0).write(registers.set(1, 1), Consistency.QUORUM));
        assertThat(cluster.machine(0).node().convergence().hintBytes()).isPositive();
    }

    @Test
    void hintsTakeATenthOfTheFreeSpaceAtMostAndThenAnyFails() {
        var registers = new Registers(cluster.createTable(new Replication.Simple(1)));
        Machine coordinator = cluster.machine(0);
        coordinator.disk().setCapacity(5 << 20);
        cluster.machine(1).crash();
        cluster.machine(2).crash();
        simulation.runFor(Duration.ofSeconds(2));

        assertThatThrownBy(() -> IntStream.range(0, 200)
                        .forEach(i -> simulation.await(
                                coordinator.write(registers.set(i, 1, Bytes.wrap(new byte[10_000])), Consistency.ANY))))
                .isInstanceOf(CoordinationException.WriteTimeout.class);
        assertThat(coordinator.node().convergence().hintBytes()).isBetween(260_000L, 380_000L);
    }

    @Test
    void aHintForARangeThatHasMovedGoesToItsNewReplica() {
        var registers = new Registers(cluster.createTable(new Replication.Simple(1)));
        Machine coordinator = cluster.machine(0);
        cluster.machine(1).crash();
        cluster.settle();
        IntStream.range(0, 200).forEach(i -> simulation.await(coordinator.write(registers.set(i, 1), Consistency.ANY)));
        coordinator.crash();
        // The folder is put aside while the ring changes, as if the hints had been slow to go.
        Path folder = Machine.FOLDER
                .resolve("hints")
                .resolve(cluster.machine(1).node().id().toString());
        Path file = coordinator.disk().list(folder).getFirst();
        coordinator.disk().rename(file, folder.resolve("aside"));
        coordinator.disk().syncFolder(folder);
        coordinator.start();
        cluster.machine(1).start();
        cluster.addMachine("dc", "rack1").start();
        cluster.settle();

        coordinator.crash();
        coordinator.disk().rename(folder.resolve("aside"), file);
        coordinator.start();
        cluster.settle();
        simulation.runUntil(() -> coordinator.node().convergence().hintBytes() == 0);
        assertThat(Registers.valuesOf(coordinator.readAll(registers.all(), Consistency.ONE)))
                .hasSize(200);
    }

    @Test
    void aLoggedBatchIsWholeOrAbsentAtWhicheverMomentItsCoordinatorIsLostForGood() {
        Set<Integer> outcomes = new TreeSet<>();
        for (int micros = 0; micros < 6000; micros += 300) {
            var own = SimulatedCluster.of(micros, "east", "east", "west");
            var registers =
                    new Registers(own.createTable(new Replication.ByDatacenter(new TreeMap<>(Map.of("west", 1)))));
            Machine coordinator = own.machine(0);
            List<Mutation> batch =
                    IntStream.range(0, 10).mapToObj(i -> registers.set(i, 1)).toList();
            own.network()
                    .cut((from, to) -> from.equals(coordinator.address())
                            && to.equals(own.machine(2).address()));

            Futures.forget(coordinator.writeLogged(batch, Consistency.ONE));
            own.simulation().runFor(Duration.ofNanos(1000L * micros));
            coordinator.crash();
            own.simulation().runFor(Duration.ofSeconds(12));
            outcomes.add(Registers.valuesOf(own.machine(2).readLocally(registers.all()))
                    .size());
        }
        assertThat(outcomes).containsExactly(0, 10);
    }

    @Test
    void aBatchFromASlowClockIsFinishedWithTombstonesThatCannotBePurgedYet() {
        var own = SimulatedCluster.of(1, "east", "east", "west");
        var registers = new Registers(own.createTable(new Replication.ByDatacenter(new TreeMap<>(Map.of("west", 1)))));
        Machine coordinator = own.machine(0);
        Machine replica = own.machine(2);
        own.simulation().runFor(Duration.ofSeconds(20));
        long now = own.simulation().clock().seconds();
        own.network().cut((from, to) -> from.equals(coordinator.address()) && to.equals(replica.address()));
        Mutation deletion = Mutation.of(
                registers.table(),
                new ChunkWriter(64)
                        .partition(Registers.key(1), new Deletion(2, now - 3600), Cells.NONE)
                        .finish());

        Futures.forget(coordinator.writeLogged(List.of(deletion, registers.set(2, 2)), Consistency.ONE));
        own.simulation().runFor(Duration.ofMillis(100));
        coordinator.crash();
        own.simulation().runFor(Duration.ofSeconds(12));

        assertThat(replica.readLocally(registers.all()).partitions().toList())
                .filteredOn(partition -> !partition.deletion().isNone())
                .singleElement()
                .satisfies(partition ->
                        assertThat(partition.deletion().deletedAt()).isGreaterThan(now - 20));
    }

    @Test
    void aBatchThatWasBeingDeletedAtAKillDoesNotReturnWithALaterPowerCut() {
        var registers = new Registers(cluster.createTable(new Replication.Simple(2)));
        simulation.await(
                cluster.machine(0).writeLogged(List.of(registers.set(1, 1), registers.set(2, 1)), Consistency.QUORUM));
        Machine keeper = cluster.machine(1);
        Path folder = Machine.FOLDER.resolve("batches");
        keeper.kill();
        assertThat(keeper.disk().list(folder)).isNotEmpty().allSatisfy(keeper.disk()::delete);

        keeper.start();
        cluster.settle();
        keeper.cutPower();
        assertThat(keeper.disk().list(folder)).isEmpty();
    }

    @Test
    void aBatchThatSucceededLeavesNothingBehind() {
        var registers = new Registers(cluster.createTable(new Replication.Simple(2)));

        simulation.await(
                cluster.machine(0).writeLogged(List.of(registers.set(1, 1), registers.set(2, 1)), Consistency.QUORUM));
        Path folder = Machine.FOLDER.resolve("batches");
        assertThat(cluster.machine(1).disk().exists(folder)).isTrue();
        simulation.runFor(Duration.ofSeconds(3));
        assertThat(cluster.machine(1).disk().list(folder)).isEmpty();
        assertThat(cluster.machine(2).disk().list(folder)).isEmpty();
    }
}
