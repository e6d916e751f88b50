package dev.ringfort.cluster.movement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.sim.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LostMemberTest {
    private final SimulatedCluster cluster = SimulatedCluster.of(1, "east", "east", "east", "east", "east");
    private final Simulation simulation = cluster.simulation();
    private final Machine lost = cluster.machine(0);

    @BeforeEach
    void awaitVoters() {
        cluster.awaitVoters();
    }

    @Test
    void theOthersMakeUpForARemovedNode() {
        Rows rows = Rows.written(cluster, Rows.inEast(3), 300, 100);
        kill(lost);

        remove(lost);

        rows.assertEachIsOnExactlyItsReplicas();
    }

    @Test
    void anHeirTakesItsTokensAndServesNothingUntilItIsFull() {
        Rows rows = Rows.written(cluster, Rows.inEast(3), 300, 1000);
        List<Token> tokens = lost.cluster().metadata().member(lost.node().id()).tokens();
        cluster.machines().forEach(machine -> machine.node().movement().limitStreaming(5_000));
        kill(lost);

        Machine heir = heirOf(lost);
        simulation.runFor(Duration.ofSeconds(8));

        assertThat(heir.node().state()).isEqualTo(Node.State.JOINING);
        rows.assertEachIsOnExactlyItsReplicas();
        assertThat(heir.cluster().metadata().member(heir.node().id()).tokens()).isEqualTo(tokens);
    }

    @Test
    void aQuorumWriteOfWhichOneCopyIsLeftIsReadAtQuorumAfterwards() {
        var registers = new Registers(cluster.createTable(Rows.inEast(5)));
        List.of(0, 1, 2).forEach(machine -> cluster.machine(machine).writeLocally(registers.set(1, 7)));
        kill(lost);

        heirOf(lost);
        cluster.settle();

        cluster.running()
                .forEach(machine -> assertThat(Registers.valueOf(machine.readLocally(registers.get(1))))
                        .isEqualTo(7));
    }

    @Test
    void anHeirThatIsLostMidwayHasAnHeirOfItsOwn() {
        Rows rows = Rows.written(cluster, Rows.inEast(3), 300, 1000);
        cluster.machines().forEach(machine -> machine.node().movement().limitStreaming(10_000));
        kill(lost);
        Machine first = heirOf(lost);
        simulation.runFor(Duration.ofSeconds(6));
        assertThat(first.cluster().metadata().hasTokens(first.node().id())).isTrue();
        first.crash();

        heirOf(first);

        rows.assertEachIsOnExactlyItsReplicas();
    }

    @Test
    void twoLostAtOnceAreBothReplaced() {
        Rows rows = Rows.written(cluster, Rows.inEast(3), 300, 100);
        Set<HostId> voters = lost.cluster().voters();
        Machine other = cluster.machines().stream()
                .skip(1)
                .filter(machine -> !voters.contains(machine.node().id()))
                .findFirst()
                .orElseThrow();
        kill(lost);
        kill(other);

        Machine first = heirOf(lost);
        simulation.runFor(Duration.ofSeconds(20));
        assertThat(first.isReady()).isFalse();
        heirOf(other);

        rows.assertEachIsOnExactlyItsReplicas();
    }

    @Test
    void noDataIsLeftWithAReplicaThatIsLostWhileTheFactorFalls() {
        Rows rows = Rows.written(cluster, Rows.inEast(3), 300, 100);
        Futures.forget(cluster.machine(1).replicate(rows.registers().table(), Rows.inEast(1)));
        simulation.runUntil(() -> cluster.machine(1).cluster().metadata().move() != null);
        kill(lost);

        remove(lost);

        rows.assertEachIsOnExactlyItsReplicas();
    }

    @Test
    void aMoveThatHasSwitchedToALostReplicaGoesBack() {
        Rows rows = Rows.written(cluster, Rows.inEast(3), 300, 100);
        Futures.forget(cluster.machine(1).replicate(rows.registers().table(), Rows.inEast(1)));
        simulation.runUntil(() -> cluster.machine(1).cluster().metadata().hasSwitched());
        kill(lost);
        assertThat(cluster.machine(1).cluster().metadata().hasSwitched()).isTrue();
        simulation.runFor(Duration.ofSeconds(10));

        remove(lost);

        rows.assertEachIsOnExactlyItsReplicas();
    }

    @Test
    void theOnlyCopyIsGivenUpOnlyByForceAndWhatACancelledMoveLeftDoesNotStandInForIt() {
        Rows rows = Rows.written(cluster, Rows.inEast(1), 100, 1000);
        Registers registers = rows.registers();
        Machine via = cluster.machine(1);
        Machine absent = cluster.machines().stream()
                .filter(machine -> !machine.equals(via)
                        && !via.cluster().voters().contains(machine.node().id()))
                .findFirst()
                .orElseThrow();
        cluster.machines().forEach(machine -> machine.node().movement().limitStreaming(100));
        simulation.await(via.replicate(registers.table(), Rows.inEast(5)));
        IntStream.range(0, 100).forEach(row -> simulation.await(via.write(registers.set(row, 11), Consistency.ALL)));
        kill(absent);
        simulation.await(via.replicate(registers.table(), Rows.inEast(1)));

        simulation.runFor(Duration.ofSeconds(2));
        List<Integer> only = List.copyOf(
                Registers.valuesOf(lost.readLocally(registers.all())).keySet());
        only.forEach(row -> simulation.await(
                via.write(registers.delete(row, 12, simulation.clock().seconds()), Consistency.ALL)));
        kill(lost);
        simulation.runFor(Duration.ofSeconds(10));
        assertThatThrownBy(() -> remove(lost)).hasMessageContaining("--force");

        simulation.await(via.node().movement().remove(List.of(lost.node().id()), true));
        absent.start();
        cluster.running().forEach(machine -> machine.node().movement().limitStreaming(0));
        simulation.runUntil(() -> via.cluster().metadata().move() == null);

        assertThat(Registers.valuesOf(via.readAll(registers.all(), Consistency.ONE)))
                .hasSize(100 - only.size())
                .doesNotContainKeys(only.toArray(Integer[]::new));
    }

    @Test
    void aNodeThatIsUpIsNeitherRemovedNorReplaced() {
        assertThatThrownBy(() -> remove(lost)).hasMessageContaining("is up");
        assertThatThrownBy(() -> simulation.await(heirOf(lost).node().ready())).hasMessageContaining("is up");
    }

    @Test
    void aRemovedNodeThatWasOnlyCutOffRetiresAndItsWritesAreRefused() {
        var registers = new Registers(cluster.createTable(Rows.inEast(3)));
        cluster.isolate(List.of(lost));
        simulation.runFor(Duration.ofSeconds(15));
        simulation.await(lost.write(registers.set(1, 7), Consistency.ANY));
        remove(lost);
        simulation.runFor(Duration.ofSeconds(5));

        cluster.network().heal();
        simulation.await(lost.node().retired());
        simulation.runFor(Duration.ofSeconds(30));

        cluster.running()
                .forEach(machine -> assertThat(
                                machine.readLocally(registers.all()).isEmpty())
                        .isTrue());
    }

    @Test
    void aJoinIsCancelledByRemovingTheNode() {
        Rows rows = Rows.written(cluster, Rows.inEast(1), 300, 1000);
        cluster.machines().forEach(machine -> machine.node().movement().limitStreaming(1_000));
        Machine joiner = cluster.addMachine("east", "rack1");
        joiner.start();
        simulation.runFor(Duration.ofSeconds(5));

        remove(joiner);
        simulation.await(joiner.node().retired());

        cluster.running().forEach(machine -> machine.node().movement().limitStreaming(0));
        rows.assertEachIsOnExactlyItsReplicas();
    }

    @Test
    void purgingResumesOnceADeadNodeIsRemoved() {
        var registers = new Registers(cluster.createTableWithoutGrace(Rows.inEast(3)));
        kill(lost);
        simulation.await(cluster.machine(1)
                .write(registers.delete(1, 2, simulation.clock().seconds()), Consistency.ONE));

        remove(lost);
        simulation.runFor(Duration.ofMinutes(3));

        for (Machine machine : cluster.running()) {
            simulation.await(machine.node().store().maintenance().compact(Set.of(registers.table())));
            assertThat(machine.readLocally(registers.all()).isEmpty()).isTrue();
        }
    }

    private void kill(Machine machine) {
        machine.crash();
        simulation.runFor(Duration.ofSeconds(1));
    }

    private void remove(Machine machine) {
        simulation.await(cluster.machine(1)
                .node()
                .movement()
                .remove(List.of(machine.node().id()), false));
    }

    @CanIgnoreReturnValue
    private Machine heirOf(Machine old) {
        Machine heir = cluster.addMachine("east", "rack1");
        heir.replace(old);
        heir.start();
        return heir;
    }
}
