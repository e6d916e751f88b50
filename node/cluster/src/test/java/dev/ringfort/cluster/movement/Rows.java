package dev.ringfort.cluster.movement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.ring.Ring;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Replication;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A table of numbered rows in a simulated cluster, and where they ought to be. */
record Rows(SimulatedCluster cluster, Registers registers, int count) {
    static Replication inEast(int factor) {
        return new Replication.ByDatacenter(new TreeMap<>(Map.of("east", factor)));
    }

    /** Each of the rows has so many bytes that do not compress. */
    static Rows written(SimulatedCluster cluster, Replication replication, int count, int bytes) {
        var registers = new Registers(cluster.createTable(replication));
        for (int first = 0; first < count; first += 20) {
            cluster.simulation()
                    .await(Futures.all(IntStream.range(first, Math.min(count, first + 20))
                            .mapToObj(row -> {
                                byte[] padding = new byte[bytes];
                                cluster.simulation().random().nextBytes(padding);
                                return cluster.machine(0)
                                        .write(registers.set(row, 10, Bytes.wrap(padding)), Consistency.ALL);
                            })
                            .toList()));
        }
        return new Rows(cluster, registers, count);
    }

    /** Waits until no data moves. Each running node must then have exactly the rows that the ring gives it. */
    void assertEachIsOnExactlyItsReplicas() {
        Machine any = cluster.running().getFirst();
        cluster.simulation()
                .runUntil(() -> cluster.running().stream().allMatch(Machine::isReady)
                        && any.cluster().metadata().move() == null);
        cluster.simulation().runFor(Duration.ofSeconds(5));
        Metadata metadata = cluster.running().getFirst().cluster().metadata();
        Replication replication = metadata.schema()
                .keyspace("ks_" + registers.table())
                .orElseThrow()
                .replication();
        Ring ring = Ring.of(metadata.readMembers().stream().map(Member::asOwner).toList());
        assertThat(metadata.members().keySet())
                .containsExactlyInAnyOrderElementsOf(cluster.running().stream()
                        .map(machine -> machine.node().id())
                        .toList());
        for (Machine machine : cluster.running()) {
            assertThat(Registers.valuesOf(machine.readLocally(registers.all())).keySet())
                    .as("the rows on %s", machine)
                    .containsExactlyElementsOf(IntStream.range(0, count)
                            .filter(row -> ring.replicas(Registers.key(row).token(), replication).stream()
                                    .anyMatch(owner ->
                                            owner.id().equals(machine.node().id())))
                            .boxed()
                            .toList());
        }
    }
}
