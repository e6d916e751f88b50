package dev.ringfort.cluster.replica;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.gossip.Floor;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.core.sim.Simulation;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FloorsTest {
    private final Simulation simulation = new Simulation(1);
    private final HostId sender = HostId.random(simulation.random());
    private final Floors floors = new Floors(HostId.random(simulation.random()), simulation.clock());

    @ParameterizedTest
    @ValueSource(longs = {-3600, 0, 3600})
    void aBatchThatArrivesLateFromASilentNodeIsNotKeptWhateverItsClock(long skew) {
        long then = simulation.clock().seconds() + skew;
        floors.heard(sender, new Floor(then - 12, 12, then));

        simulation.runFor(Duration.ofSeconds(20));

        assertThat(floors.refusalToKeep(madeAt(then))).hasMessageContaining("too long on its way");
        assertThat(floors.refusalToKeep(madeAt(then + 19))).isNull();
    }

    private Origin madeAt(long second) {
        return new Origin(new Stamp(sender, Epoch.NONE), second);
    }
}
