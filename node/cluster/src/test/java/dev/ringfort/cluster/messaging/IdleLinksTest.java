package dev.ringfort.cluster.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.sim.Simulation;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class IdleLinksTest {
    @Test
    void aLinkThatBrokeUnnoticedWhileIdleCostsNoRequest() {
        var cluster = SimulatedCluster.of(1, "dc", "dc");
        Simulation simulation = cluster.simulation();
        var registers = new Registers(cluster.createTable(new Replication.Simple(2)));
        Machine coordinator = cluster.machine(0);
        for (int i = 0; i < 10; i++) {
            simulation.await(coordinator.write(registers.set(i, 1), Consistency.ALL));
        }

        cluster.network().links().stream()
                .filter(link -> link.isCalling() && link.from().equals(coordinator.address()))
                .filter(link -> !link.loop().equals(coordinator.scheduler().controlLoop()))
                .toList()
                .forEach(link -> link.farEnd().reset());
        simulation.runFor(Duration.ofSeconds(7));

        for (int i = 0; i < 10; i++) {
            simulation.await(coordinator.write(registers.set(i, 2), Consistency.ALL));
        }
        assertThat(Registers.valueOf(cluster.machine(1).readLocally(registers.get(9))))
                .isEqualTo(2);
    }

    @Test
    void theFirstRequestsAfterAPeersPowerCutSucceed() {
        var cluster = SimulatedCluster.of(1, "dc", "dc");
        Simulation simulation = cluster.simulation();
        var registers = new Registers(cluster.createTable(new Replication.Simple(2)));
        Machine coordinator = cluster.machine(0);
        for (int i = 0; i < 10; i++) {
            simulation.await(coordinator.write(registers.set(i, 1), Consistency.ALL));
        }

        cluster.machine(1).cutPower();
        cluster.settle();
        cluster.machine(1).start();
        cluster.settle();

        for (int i = 0; i < 10; i++) {
            simulation.await(coordinator.write(registers.set(i, 2), Consistency.ALL));
        }
        assertThat(Registers.valueOf(cluster.machine(1).readLocally(registers.get(9))))
                .isEqualTo(2);
    }
}
