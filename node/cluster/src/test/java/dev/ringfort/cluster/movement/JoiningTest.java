package dev.ringfort.cluster.movement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.cluster.ring.Ring;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.cluster.sim.Workload;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Replication;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JoiningTest {
    private static final int ROWS = 400;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void afterJoinsEveryRowIsOnExactlyItsReplicas(int factor) {
        var cluster = SimulatedCluster.of(factor, "east", "east", "east");
        var replication = new Replication.ByDatacenter(new TreeMap<>(Map.of("east", factor)));
        var registers = new Registers(cluster.createTable(replication));
        fill(cluster, registers);

        List.of("rack1", "rack2", "rack3")
                .forEach(rack -> cluster.addMachine("east", rack).start());
        cluster.settle();
        cluster.simulation().runFor(Duration.ofSeconds(5));

        Ring ring = Ring.of(cluster.machine(0).cluster().metadata().readMembers().stream()
                .map(Member::asOwner)
                .toList());
        for (Machine machine : cluster.machines()) {
            List<Integer> owned = IntStream.range(0, ROWS)
                    .filter(row -> ring.replicas(Registers.key(row).token(), replication).stream()
                            .anyMatch(owner -> owner.id().equals(machine.node().id())))
                    .boxed()
                    .toList();
            assertThat(owned).isNotEmpty();
            assertThat(Registers.valuesOf(machine.readLocally(registers.all())).keySet())
                    .containsExactlyElementsOf(owned);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1, ONE", "2, 1, ONE", "3, 1, QUORUM", "4, 2, QUORUM", "5, 3, QUORUM", "6, 3, QUORUM", "7, 3, ALL"})
    void noRequestFailsOrReadsStaleWhileNodesJoin(long seed, int factor, Consistency level) {
        var cluster = SimulatedCluster.of(seed, "east", "east", "east");
        var workload = new Workload(cluster, cluster.createTable(new Replication.Simple(factor)), level);
        cluster.simulation().runFor(Duration.ofSeconds(3));

        IntStream.range(0, 3).forEach(_ -> cluster.addMachine("east", "rack1").start());
        cluster.settle();
        workload.finish();

        assertThat(workload.failed()).isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void writesAtOneDuringJoinsStillReachEveryReplica(long seed) {
        var cluster = SimulatedCluster.of(seed, "east", "east", "east");
        var registers = new Registers(cluster.createTable(new Replication.Simple(3)));
        List<Machine> newcomers = List.of(cluster.addMachine("east", "rack1"), cluster.addMachine("east", "rack1"));

        newcomers.forEach(Machine::start);
        int rows = 0;
        for (; !newcomers.stream().allMatch(Machine::isReady); rows++) {
            Futures.forget(cluster.machine(rows % 3).write(registers.set(rows, 10), Consistency.ONE));
            cluster.simulation().runFor(Duration.ofNanos(300_000));
        }
        cluster.simulation().runFor(Duration.ofSeconds(5));

        assertThat(cluster.machines().stream()
                        .mapToInt(machine -> Registers.valuesOf(machine.readLocally(registers.all()))
                                .size())
                        .sum())
                .isEqualTo(3 * rows);
    }

    @Test
    void aSmallTableIsNotSentAgainForEveryRange() {
        var cluster = SimulatedCluster.of(1, "east", "east", "east");
        Rows rows = Rows.written(cluster, Rows.inEast(1), 60, 100);
        Machine newcomer = cluster.addMachine("east", "rack1");
        cluster.machines()
                .subList(0, 3)
                .forEach(machine -> machine.node().movement().limitStreaming(1_000));

        newcomer.start();
        cluster.simulation().runFor(Duration.ofSeconds(3));

        assertThat(newcomer.isReady())
                .as("one crate from each sender waits for no limit")
                .isTrue();
        rows.assertEachIsOnExactlyItsReplicas();
    }

    @Test
    void aWriteThatOnlyOneOldReplicaHasSurvivesAJoin() {
        var cluster = SimulatedCluster.of(1, "east", "east", "east");
        var registers = new Registers(cluster.createTable(new Replication.Simple(3)));
        IntStream.range(0, ROWS).forEach(row -> cluster.machine(row % 3).writeLocally(registers.set(row, 10)));

        cluster.addMachine("east", "rack1").start();
        cluster.settle();
        cluster.simulation().runFor(Duration.ofSeconds(5));

        assertThat(Registers.valuesOf(cluster.machine(3).readAll(registers.all(), Consistency.ALL)))
                .hasSize(ROWS);
    }

    @Test
    void aNodeServesNothingUntilEveryOldReplicaHasBeenHeard() {
        var cluster = SimulatedCluster.of(1, "east", "east", "east");
        cluster.awaitVoters();
        var registers = new Registers(cluster.createTable(new Replication.Simple(1)));
        fill(cluster, registers);
        cluster.machine(2).crash();

        Machine newcomer = cluster.addMachine("east", "rack1");
        newcomer.start();
        cluster.simulation().runFor(Duration.ofSeconds(30));

        assertThat(newcomer.node().state()).isEqualTo(Node.State.JOINING);
        assertThat(cluster.machine(0).cluster().metadata().readMembers()).hasSize(3);
        cluster.machine(2).start();
        cluster.settle();
        assertThat(Registers.valuesOf(newcomer.readAll(registers.all(), Consistency.ONE)))
                .hasSize(ROWS);
    }

    @Test
    void aNodeThatDiedWhileFillingLosesItsTurnAndStartsOverWhenItReturns() {
        var cluster = SimulatedCluster.of(1, "east", "east", "east");
        cluster.awaitVoters();
        var registers = new Registers(cluster.createTable(new Replication.Simple(1)));
        fill(cluster, registers);
        Machine first = cluster.addMachine("east", "rack1");
        first.start();
        cluster.simulation()
                .runUntil(() -> cluster.machine(0).cluster().metadata().move() != null);
        first.crash();
        cluster.addMachine("east", "rack1").start();
        cluster.simulation().runFor(Duration.ofMinutes(5));
        cluster.settle();
        assertThat(cluster.machine(4).cluster().metadata().readMembers()).hasSize(4);
        first.start();
        cluster.settle();

        assertThat(Registers.valuesOf(first.readAll(registers.all(), Consistency.ONE)))
                .hasSize(ROWS);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aJoinResumesAfterCrashesAtAnyMoment(long seed) {
        var cluster = SimulatedCluster.of(seed, "east", "east");
        var registers = new Registers(cluster.createTable(new Replication.Simple(1)));
        fill(cluster, registers);
        Machine newcomer = cluster.addMachine("east", "rack1");

        newcomer.start();
        for (int crashes = 1; !newcomer.isReady(); crashes++) {
            newcomer.crash();
            newcomer.start();
            cluster.simulation()
                    .runFor(Duration.ofMillis(cluster.simulation().random().nextInt(3 * crashes)));
        }
        cluster.settle();

        assertThat(newcomer.cluster().metadata().members()).hasSize(3);
        assertThat(Registers.valuesOf(newcomer.readAll(registers.all(), Consistency.ONE)))
                .hasSize(ROWS);
    }

    private static void fill(SimulatedCluster cluster, Registers registers) {
        cluster.simulation()
                .await(Futures.all(IntStream.range(0, ROWS)
                        .mapToObj(row -> cluster.machine(0).write(registers.set(row, 10), Consistency.ALL))
                        .toList()));
    }
}
