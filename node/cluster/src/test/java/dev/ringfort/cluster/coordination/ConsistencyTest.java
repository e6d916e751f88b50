package dev.ringfort.cluster.coordination;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.coordination.CoordinationException.ReadTimeout;
import dev.ringfort.cluster.coordination.CoordinationException.Unavailable;
import dev.ringfort.cluster.coordination.CoordinationException.WriteTimeout;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.cluster.sim.Workload;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.sim.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two datacenters with three nodes and three replicas each; the first node, in the east, coordinates. */
class ConsistencyTest {
    private final SimulatedCluster cluster = SimulatedCluster.of(1, "east", "east", "east", "west", "west", "west");
    private final Simulation simulation = cluster.simulation();
    private final Registers registers = new Registers(
            cluster.createTable(new Replication.ByDatacenter(new TreeMap<>(Map.of("east", 3, "west", 3)))));
    private final Machine coordinator = cluster.machine(0);

    @ParameterizedTest
    @CsvSource({
        "ONE, 2, 3",
        "TWO, 1, 3",
        "THREE, 2, 1",
        "LOCAL_ONE, 2, 3",
        "LOCAL_QUORUM, 1, 3",
        "QUORUM, 2, 0",
        "EACH_QUORUM, 1, 1",
        "ALL, 0, 0"
    })
    void aLevelIsServedByJustEnoughReplicas(Consistency level, int downInEast, int downInWest) {
        crash(downInEast, downInWest);

        simulation.await(coordinator.write(registers.set(1, 10), level));

        assertThat(Registers.valueOf(coordinator.readAll(registers.get(1), level)))
                .isEqualTo(10);
        assertThat(Registers.valuesOf(coordinator.readAll(registers.all(), level)))
                .containsOnlyKeys(1);
    }

    @ParameterizedTest
    @CsvSource({
        "TWO, 2, 3, 2, 1",
        "THREE, 2, 2, 3, 2",
        "LOCAL_QUORUM, 2, 0, 2, 1",
        "QUORUM, 0, 3, 4, 3",
        "EACH_QUORUM, 0, 2, 2, 1",
        "EACH_QUORUM, 2, 0, 2, 1",
        "ALL, 1, 0, 6, 5"
    })
    void oneReplicaFewerIsUnavailableAndAppliesNothing(
            Consistency level, int downInEast, int downInWest, int required, int alive) {
        crash(downInEast, downInWest);

        assertFails(coordinator.write(registers.set(1, 10), level), Unavailable.class, level, required, alive);
        assertFails(coordinator.read(registers.get(1), level), Unavailable.class, level, required, alive);
        simulation.runFor(Duration.ofSeconds(1));
        assertThat(cluster.running())
                .allMatch(machine -> machine.readLocally(registers.all()).isEmpty());
    }

    @ParameterizedTest
    @CsvSource({"QUORUM, 4, 3", "EACH_QUORUM, 4, 2", "ALL, 6, 3"})
    void aDatacenterThatJustFellSilentGivesTimeoutsWithTheirCounts(Consistency level, int required, int received) {
        cluster.isolate(cluster.machines().subList(3, 6));

        CompletableFuture<Void> write = coordinator.write(registers.set(1, 10), level);
        CompletableFuture<Page> read = coordinator.read(registers.get(1), level);

        assertFails(write, WriteTimeout.class, level, required, received);
        assertFails(read, ReadTimeout.class, level, required, received);
    }

    @Test
    void localLevelsAndRestartsDoNotNoticeTheLossOfTheOtherDatacenter() {
        var workload = new Workload(cluster, registers.table(), Consistency.LOCAL_QUORUM);
        cluster.machines().subList(3, 6).forEach(Machine::crash);
        simulation.runFor(Duration.ofSeconds(10));
        assertThat(workload.failed()).isZero();

        cluster.running().forEach(Machine::crash);
        cluster.machines().subList(0, 3).forEach(Machine::start);
        cluster.settle();

        workload.finish();
    }

    @Test
    void aFrozenReplicaDelaysReadsOnlyBriefly() {
        for (Machine frozen : cluster.machines().subList(1, 3)) {
            cluster.isolate(List.of(frozen));
            long start = simulation.nanos();

            simulation.await(coordinator.read(registers.get(1), Consistency.LOCAL_QUORUM));

            assertThat(Duration.ofNanos(simulation.nanos() - start)).isLessThan(Duration.ofMillis(200));
        }
    }

    @Test
    void aWriteCrossesToTheOtherDatacenterOnce() {
        int size = 100_000;
        long before = bytesFromEastToWest();

        simulation.await(coordinator.write(registers.set(1, 10, Bytes.wrap(new byte[size])), Consistency.ALL));

        assertThat(bytesFromEastToWest() - before).isBetween((long) size, size * 3L / 2);
    }

    @Test
    void theDeathOfARelayDoesNotFailTheReplicasBehindIt() {
        for (Machine relay : cluster.machines().subList(3, 6)) {
            relay.crash();
            simulation.await(coordinator.write(registers.set(1, 10), Consistency.EACH_QUORUM));
            relay.start();
            cluster.settle();
        }
        assertThat(Registers.valueOf(coordinator.readAll(registers.get(1), Consistency.ALL)))
                .isEqualTo(10);
    }

    @Test
    void aSilentRelayDelaysWritesOnlyBriefly() {
        for (Machine frozen : cluster.machines().subList(3, 6)) {
            cluster.isolate(List.of(frozen));
            long start = simulation.nanos();

            simulation.await(coordinator.write(registers.set(1, 10), Consistency.EACH_QUORUM));

            assertThat(Duration.ofNanos(simulation.nanos() - start)).isLessThan(Duration.ofMillis(1100));
        }
    }

    @Test
    void copiesForASilentDatacenterAreDroppedRatherThanHoarded() {
        Bytes large = Bytes.wrap(new byte[1 << 20]);
        long before = bytesFromEastToWest();
        cluster.isolate(cluster.machines().subList(3, 6));

        for (int value = 1; value <= 100; value++) {
            simulation.await(coordinator.write(registers.set(1, value, large), Consistency.LOCAL_QUORUM));
            simulation.runFor(Duration.ofMillis(40));
        }

        assertThat(bytesFromEastToWest() - before).isLessThan(64 << 20);
    }

    @Test
    void aJoinInTheOtherDatacenterNeitherSlowsLocalReadsNorDoublesTheCounts() {
        simulation.await(coordinator.write(registers.set(1, 10), Consistency.ALL));
        cluster.addMachine("west", "rack1").start();
        simulation.runUntil(() -> coordinator.cluster().metadata().move() != null);
        cluster.isolate(cluster.machines().subList(3, 7));
        assertFails(
                coordinator.write(registers.set(1, 11), Consistency.EACH_QUORUM),
                WriteTimeout.class,
                Consistency.EACH_QUORUM,
                4,
                2);
        long syncs = coordinator.node().store().stats().logSyncs();

        assertThat(Registers.valuesOf(coordinator.readAll(registers.all(), Consistency.LOCAL_QUORUM)))
                .containsOnlyKeys(1);

        assertThat(coordinator.node().store().stats().logSyncs()).isEqualTo(syncs);
    }

    @Test
    void aLocalLevelIsUnavailableWhereAKeyspaceHasNoReplicas() {
        var westOnly =
                new Registers(cluster.createTable(new Replication.ByDatacenter(new TreeMap<>(Map.of("west", 2)))));

        assertFails(
                coordinator.read(westOnly.get(1), Consistency.LOCAL_ONE),
                Unavailable.class,
                Consistency.LOCAL_ONE,
                1,
                0);
        simulation.await(coordinator.write(westOnly.set(1, 10), Consistency.EACH_QUORUM));
    }

    @Test
    void aBurstOfLargeRequestsWaitsForTheReplicasRatherThanFailing() {
        var far = new Registers(cluster.createTable(new Replication.ByDatacenter(new TreeMap<>(Map.of("west", 1)))));
        Bytes large = Bytes.wrap(new byte[1 << 20]);

        simulation.await(Futures.all(IntStream.range(1, 40)
                .mapToObj(value -> coordinator.write(far.set(1, value, large), Consistency.ONE))
                .toList()));
        List<CompletableFuture<Page>> reads = IntStream.range(1, 40)
                .mapToObj(_ -> coordinator.read(far.get(1), Consistency.ONE))
                .toList();

        assertThat(reads)
                .allMatch(read -> Registers.valueOf(simulation.await(read).data()) == 39);
    }

    @Test
    void aDroppedTableIsUnknown() {
        simulation.await(cluster.machine(4).cluster().changeSchema(_ -> Schema.EMPTY));

        assertThatThrownBy(() -> simulation.await(coordinator.read(registers.get(1), Consistency.ONE)))
                .isInstanceOf(UnknownTableException.class);
    }

    private void crash(int inEast, int inWest) {
        cluster.machines().subList(3 - inEast, 3 + inWest).forEach(Machine::crash);
        cluster.settle();
    }

    private long bytesFromEastToWest() {
        return cluster.machines().subList(3, 6).stream()
                .mapToLong(west -> cluster.network().bytesSent(coordinator.address(), west.address()))
                .sum();
    }

    private void assertFails(
            CompletableFuture<?> request,
            Class<? extends CoordinationException> kind,
            Consistency level,
            int required,
            int obtained) {
        assertThatThrownBy(() -> simulation.await(request))
                .isInstanceOfSatisfying(
                        kind,
                        failure -> assertThat(List.of(failure.consistency(), failure.required(), failure.obtained()))
                                .isEqualTo(List.of(level, required, obtained)));
    }
}
