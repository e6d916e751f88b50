package dev.ringfort.cluster.metadatalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.sim.SimulatedDisk;
import dev.ringfort.core.sim.SimulatedScheduler;
import dev.ringfort.core.sim.Simulation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Gives one node's store to a second {@link LocalMetadata}, so that the test decides when that hears of what. */
class LeftoversTest {
    private static final int ROWS = 50;

    private final SimulatedCluster cluster = SimulatedCluster.of(1, "dc", "dc");
    private final Simulation simulation = cluster.simulation();
    private final Machine machine = cluster.machine(0);
    private final Registers registers = new Registers(cluster.createTable(new Replication.Simple(1)));
    private LocalMetadata local;

    @BeforeEach
    void start() {
        var file = new MetadataFile(new SimulatedDisk(simulation.random()), Path.of("/metadata"));
        Metadata metadata = machine.cluster().metadata();
        file.write(metadata.toBytes());
        local = new LocalMetadata(
                file,
                machine.node().id(),
                metadata.member(machine.node().id()).location(),
                machine.node().store(),
                new SimulatedScheduler(simulation),
                (_, _) -> {});
    }

    @Test
    void aCleanupCoversTheWritesThatWereStillOnTheirWayIn() {
        var drained = new CompletableFuture<Void>();
        CompletableFuture<?> cleanup = local.cleanUp(() -> drained);
        IntStream.range(0, ROWS).forEach(row -> machine.writeLocally(registers.set(row, 1)));

        drained.complete(null);
        simulation.await(cleanup);

        assertThat(Registers.valuesOf(machine.readLocally(registers.all())))
                .hasSizeBetween(1, ROWS - 1)
                .isEqualTo(Registers.valuesOf(machine.readAll(registers.all(), Consistency.ONE)));
    }

    @Test
    void noWorkStartsBetweenADropAndTheVersionThatItIsFor() {
        List<Metadata> versions = new ArrayList<>();
        cluster.onMetadataChange(() -> versions.add(machine.cluster().metadata()));
        simulation.await(machine.replicate(registers.table(), new Replication.Simple(2)));
        Metadata filling = versions.stream()
                .filter(version -> version.move() != null)
                .findFirst()
                .orElseThrow();

        Futures.forget(local.install(filling.toBytes()));
        CompletableFuture<Metadata> seen =
                local.whileUnchanged(placement -> CompletableFuture.completedFuture(placement.metadata()));

        assertThat(simulation.await(seen)).isEqualTo(filling);
    }
}
