package dev.ringfort.cluster.repair;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.gossip.Floor;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.replica.Floors;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.schema.TableOptions;
import dev.ringfort.core.sim.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Tombstones are dated by one clock and purged by others, so no clock may decide whether they do their work. */
class WrongClocksTest {
    private final SimulatedCluster cluster = SimulatedCluster.of(1, "dc", "dc", "dc");
    private final Simulation simulation = cluster.simulation();
    private final Registers registers = new Registers(createTableWithoutGrace());

    @Test
    void aDeleteFromAClockSetBackPastThePurgeHorizonStillHidesItsRow() {
        Machine wrong = cluster.machine(0);
        Machine stale = cluster.machine(2);
        simulation.await(wrong.write(registers.set(1, 1), Consistency.ALL));
        simulation.await(wrong.write(deletion(2, wrong), Consistency.ALL));
        simulation.runUntil(() -> cluster.machines().stream().allMatch(machine -> horizonOn(machine) > 0));

        cluster.isolate(List.of(stale));
        wrong.stepClock(Duration.ofHours(-1));
        simulation.runFor(Duration.ofSeconds(7));
        simulation.await(wrong.write(deletion(1, wrong), Consistency.QUORUM));
        wrong.crash();
        Machine other = cluster.machine(1);
        simulation.await(other.node().store().maintenance().flush(Set.of(registers.table())));
        cluster.network().heal();
        simulation.runUntil(() -> other.sees(stale));

        Query now = Query.everything(
                registers.table(),
                new Scope.Key(Registers.key(1)),
                other.clock().seconds());
        Partition found = other.readAll(now, Consistency.QUORUM).partitions().next();
        assertThat(found.entries().toList()).isEmpty();
    }

    @Test
    void anOldHintOnANodeWithAFastClockHoldsPurgingBack() {
        Metadata metadata = cluster.machine(0).cluster().metadata();
        Machine fast = cluster.machine(0);
        fast.stepClock(Duration.ofHours(1));
        var keeper = new Floors(fast.node().id(), fast.clock());
        long hinted = fast.clock().seconds();
        long deleted = simulation.clock().seconds() + 1;

        for (int tick = 0; tick < 400; tick++) {
            fast.stepClock(Duration.ofHours(tick == 200 ? -1 : 0));
            keeper.advance(hinted);
            var punctual = new Floor(
                    simulation.clock().seconds() - 12, 12, simulation.clock().seconds());
            cluster.machines()
                    .subList(1, 3)
                    .forEach(other -> keeper.heard(other.node().id(), punctual));
            assertThat(keeper.lowest(metadata)).as("at tick %d", tick).isLessThanOrEqualTo(deleted);
            simulation.runFor(Floors.TICK);
        }
        keeper.advance(Long.MAX_VALUE);
        assertThat(keeper.lowest(metadata)).as("once the hint is delivered").isGreaterThan(deleted);
    }

    private long horizonOn(Machine machine) {
        return machine.node().store().figures(registers.table()).orElseThrow().purgeHorizon();
    }

    private Mutation deletion(int register, Machine coordinator) {
        var deletion = new Deletion(2, coordinator.clock().seconds());
        return Mutation.of(
                registers.table(),
                new ChunkWriter(64)
                        .partition(Registers.key(register), deletion, Cells.NONE)
                        .finish());
    }

    private TableId createTableWithoutGrace() {
        var id = new TableId(7);
        var options = new TableOptions(new TreeMap<>(Map.of("gc_grace_seconds", "0")), new TreeMap<>());
        Keyspace keyspace =
                Keyspace.empty("ks", new Replication.Simple(3)).with(new Table(id, "ks", "t").withOptions(options));
        simulation.await(cluster.machine(0)
                .cluster()
                .changeSchema(metadata -> metadata.schema().with(keyspace)));
        return id;
    }
}
