package dev.ringfort.cluster.coordination;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.schema.Replication;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** An outlook is held against what the first node, in the east, then makes of real requests. */
class OutlookTest {
    private final SimulatedCluster cluster = SimulatedCluster.of(1, "east", "east", "east", "west", "west", "west");
    private final Registers registers = new Registers(cluster.createTable(factors(3, 0)));
    private final Machine coordinator = cluster.machine(0);

    @Test
    void itAgreesWithTheCoordinatorAsReplicasGoDownOneByOne() {
        cluster.simulation().await(coordinator.replicate(registers.table(), factors(3, 3)));
        cluster.simulation().runUntil(() -> coordinator.cluster().metadata().move() == null);
        assertThat(outlook().replicas().readers().nodes()).hasSize(6);

        for (int victim : List.of(5, 4, 2, 3, 1)) {
            cluster.machine(victim).crash();
            cluster.settle();
            assertAgreement();
        }
        assertThat(outlook().write(Consistency.EACH_QUORUM).needs())
                .containsExactly(new Outlook.Need("east", 2, 1), new Outlook.Need("west", 2, 0));
    }

    @Test
    void whileARangeMovesItCountsBothPlacements() {
        cluster.simulation().await(coordinator.write(registers.set(1, 10), Consistency.ALL));
        var _ = coordinator.replicate(registers.table(), factors(3, 3));
        cluster.simulation().runUntil(() -> outlook().replicas().isMoving());
        cluster.machines().subList(3, 6).forEach(Machine::crash);
        cluster.settle();

        assertThat(outlook().replicas().isMoving()).isTrue();
        assertThat(outlook().write(Consistency.QUORUM))
                .isEqualTo(new Outlook.Verdict(
                        false, List.of(new Outlook.Need(null, 2, 3), new Outlook.Need(null, 4, 3))));
        assertAgreement();
    }

    private void assertAgreement() {
        Outlook outlook = outlook();
        for (Consistency level : Consistency.values()) {
            assertThat(outlook.write(level).available())
                    .as("a write at %s", level)
                    .isEqualTo(succeeds(coordinator.write(registers.set(1, 10), level)));
            if (level != Consistency.ANY) {
                assertThat(outlook.read(level).available())
                        .as("a read at %s", level)
                        .isEqualTo(succeeds(coordinator.read(registers.get(1), level)));
            }
        }
    }

    private boolean succeeds(CompletableFuture<?> request) {
        return cluster.simulation().await(request.handle((_, failure) -> failure == null));
    }

    private Outlook outlook() {
        Replicas replicas = Dispatcher.replicasOf(
                registers.table(), Registers.key(1).token(), coordinator.node().placement());
        return new Outlook(
                replicas,
                "east",
                cluster.running().stream().map(machine -> machine.node().id()).collect(Collectors.toSet()));
    }

    private static Replication factors(int east, int west) {
        return new Replication.ByDatacenter(new TreeMap<>(Map.of("east", east, "west", west)));
    }
}
