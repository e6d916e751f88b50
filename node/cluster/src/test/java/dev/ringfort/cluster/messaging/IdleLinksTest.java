package dev.ringfort.cluster.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.schema.Replication;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class IdleLinksTest {
    private final SimulatedCluster cluster = SimulatedCluster.of(1, "dc", "dc");
    private final Registers registers = new Registers(cluster.createTable(new Replication.Simple(2)));
    private final Machine coordinator = cluster.machine(0);

    @Test
    void aLinkThatBrokeUnnoticedWhileIdleCostsNoRequest() {
        writeThroughEveryLoop(1);

        cluster.network().links().stream()
                .filter(link -> link.isCalling() && link.from().equals(coordinator.address()))
                .filter(link -> !link.loop().equals(coordinator.scheduler().controlLoop()))
                .toList()
                .forEach(link -> link.farEnd().reset());
        cluster.simulation().runFor(Duration.ofSeconds(7));

        writeThroughEveryLoop(2);
    }

    @Test
    void theFirstRequestsAfterAPeersPowerCutSucceed() {
        writeThroughEveryLoop(1);

        cluster.machine(1).cutPower();
        cluster.settle();
        cluster.machine(1).start();
        cluster.settle();

        writeThroughEveryLoop(2);
    }

    @Test
    void theFirstRequestsAfterALongPauseSucceed() {
        writeThroughEveryLoop(1);

        coordinator.scheduler().pause();
        cluster.simulation().runFor(Inbound.LAPSE.multipliedBy(2));
        coordinator.scheduler().resume();

        writeThroughEveryLoop(2);
    }

    private void writeThroughEveryLoop(long value) {
        for (int i = 0; i < 10; i++) {
            cluster.simulation().await(coordinator.write(registers.set(i, value), Consistency.ALL));
        }
        assertThat(Registers.valueOf(cluster.machine(1).readLocally(registers.get(9))))
                .isEqualTo(value);
    }
}
