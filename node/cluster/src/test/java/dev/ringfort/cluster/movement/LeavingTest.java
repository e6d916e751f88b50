package dev.ringfort.cluster.movement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.cluster.sim.Workload;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.sim.SimulatedDisk;
import dev.ringfort.core.sim.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LeavingTest {
    private final SimulatedCluster cluster = SimulatedCluster.of(1, "east", "east", "east", "east");
    private final Simulation simulation = cluster.simulation();
    private final Machine leaver = cluster.machine(0);

    @BeforeEach
    void awaitVoters() {
        cluster.awaitVoters();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void everyRowEndsOnExactlyItsNewReplicas(int factor) {
        Rows rows = Rows.written(cluster, Rows.inEast(factor), 400, 100);

        leave(leaver, false);

        rows.assertEachIsOnExactlyItsReplicas();
    }

    @ParameterizedTest
    @CsvSource({"1, ONE", "2, QUORUM", "3, QUORUM", "3, ALL"})
    void noRequestFailsOrReadsStaleMeanwhile(int factor, Consistency level) {
        var workload = new Workload(cluster, cluster.createTable(Rows.inEast(factor)), level);
        simulation.runFor(Duration.ofSeconds(2));

        leave(leaver, false);

        workload.finish();
        assertThat(workload.failed()).isZero();
    }

    @Test
    void aClusterShrinksToOneNodeThatStillChangesItsSchema() {
        Rows rows = Rows.written(cluster, Rows.inEast(1), 100, 10);

        cluster.machines().subList(0, 3).forEach(machine -> leave(machine, false));

        rows.assertEachIsOnExactlyItsReplicas();
        assertThat(cluster.machine(3).node().store().figures(cluster.createTable(Rows.inEast(1))))
                .isPresent();
        assertThatThrownBy(() -> leave(cluster.machine(3), true)).hasMessageContaining("last node");
    }

    @Test
    void aNodeThatHasLeftNeverStartsAgain() {
        leave(leaver, false);
        simulation.await(leaver.node().retired());
        leaver.crash();

        assertThatThrownBy(() -> leaver.start(List.of()))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining("has left its cluster");
    }

    @Test
    void fewerNodesThanAFactorTakeForce() {
        Rows rows = Rows.written(cluster, Rows.inEast(4), 50, 10);

        assertThatThrownBy(() -> leave(leaver, false)).hasMessageContaining("4 replicas in datacenter east");

        leave(leaver, true);
        rows.assertEachIsOnExactlyItsReplicas();
    }

    @Test
    void theLastReplicaOfAKeyspaceStaysEvenUnderForce() {
        Machine west = cluster.addMachine("west", "rack1");
        west.start();
        cluster.settle();
        var _ = Rows.written(cluster, new Replication.ByDatacenter(new TreeMap<>(Map.of("west", 1))), 10, 10);

        assertThatThrownBy(() -> leave(west, true)).hasMessageContaining("No node would hold keyspace");
    }

    @Test
    void tooLittleRoomOnAnotherNodeIsRefused() {
        Rows rows = Rows.written(cluster, Rows.inEast(1), 400, 2000);
        simulation.await(leaver.node()
                .store()
                .maintenance()
                .flush(Set.of(rows.registers().table())));
        SimulatedDisk small = cluster.machine(1).disk();
        small.setCapacity(small.usedBytes() + (260 << 10));

        assertThatThrownBy(() -> leave(leaver, false)).hasMessageContaining("Grow the disks first");

        assertThat(leaver.cluster().metadata().move()).isNull();
    }

    @Test
    void oneCallThatGoesUnansweredDoesNotRefuseIt() {
        Rows rows = Rows.written(cluster, Rows.inEast(1), 100, 10);
        cluster.network().links().stream()
                .filter(link -> link.isCalling()
                        && link.from().equals(leaver.address())
                        && link.loop().equals(leaver.scheduler().controlLoop()))
                .toList()
                .forEach(link -> link.stall(Duration.ofMinutes(1)));

        leave(leaver, false);

        rows.assertEachIsOnExactlyItsReplicas();
    }

    @Test
    void aDecommissionIsTakenBackWhileItsDataMovesButNotAfterwards() {
        Rows rows = Rows.written(cluster, Rows.inEast(1), 400, 2000);
        List<Token> tokens =
                leaver.cluster().metadata().member(leaver.node().id()).tokens();
        leaver.node().movement().limitStreaming(10_000);
        simulation.await(leaver.node().movement().decommission(false));
        simulation.runFor(Duration.ofSeconds(8));

        simulation.await(
                cluster.machine(2).node().movement().stay(List.of(leaver.node().id())));

        rows.assertEachIsOnExactlyItsReplicas();
        assertThat(leaver.cluster().metadata().member(leaver.node().id()).tokens())
                .isEqualTo(tokens);
        leave(leaver, false);
        assertThatThrownBy(() -> simulation.await(cluster.machine(2)
                        .node()
                        .movement()
                        .stay(List.of(leaver.node().id()))))
                .hasMessageContaining("cannot stay");
    }

    @Test
    void aWriteThatIsOnlyInItsHintsSurvivesThoughTheReplicaIsDown() {
        Machine west = cluster.addMachine("west", "rack1");
        Machine otherWest = cluster.addMachine("west", "rack1");
        List.of(west, otherWest).forEach(Machine::start);
        cluster.settle();
        cluster.awaitVoters();
        var registers =
                new Registers(cluster.createTable(new Replication.ByDatacenter(new TreeMap<>(Map.of("west", 2)))));
        List.of(west, otherWest).forEach(Machine::crash);
        cluster.settle();
        simulation.await(leaver.write(registers.set(1, 7), Consistency.ANY));
        simulation.await(leaver.node().movement().decommission(false));
        simulation.runFor(Duration.ofMinutes(1));
        assertThat(leaver.node().state()).isEqualTo(Node.State.DRAINED);

        west.start();
        simulation.runUntil(leaver::hasLeft);

        assertThat(Registers.valueOf(west.readLocally(registers.get(1)))).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void itGoesOnAfterCrashesAtAnyMoment(int victim) {
        Rows rows = Rows.written(cluster, Rows.inEast(2), 200, 1000);
        simulation.await(leaver.node().movement().decommission(false));

        for (int crashes = 1;
                !leaver.cluster().metadata().hasHandedOver(leaver.node().id());
                crashes++) {
            cluster.machine(victim).crash();
            cluster.machine(victim).start();
            simulation.runFor(Duration.ofMillis(simulation.random().nextInt(40 * crashes)));
        }

        simulation.runUntil(leaver::hasLeft);
        rows.assertEachIsOnExactlyItsReplicas();
    }

    private void leave(Machine machine, boolean force) {
        simulation.await(machine.node().movement().decommission(force));
        simulation.runUntil(machine::hasLeft);
        simulation.runFor(Duration.ofSeconds(2));
    }
}
