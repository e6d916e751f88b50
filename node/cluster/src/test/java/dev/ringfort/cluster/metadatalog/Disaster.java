package dev.ringfort.cluster.metadatalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.sim.SimulatedDisk;
import dev.ringfort.core.sim.Simulation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** A cluster whose larger datacenter, east, has two of the three voters, and the ways to lose it. */
final class Disaster {
    static final Replication WEST_ONLY = new Replication.ByDatacenter(new TreeMap<>(Map.of("west", 2)));
    static final Replication EAST_ONLY = new Replication.ByDatacenter(new TreeMap<>(Map.of("east", 2)));
    static final Replication BOTH = new Replication.ByDatacenter(new TreeMap<>(Map.of("east", 2, "west", 2)));

    final SimulatedCluster cluster;
    final Simulation simulation;
    final List<Machine> east;
    final List<Machine> west;
    final List<Machine> eastVoters;
    final Machine eastOther;
    final Machine westVoter;
    final List<Machine> westOthers;

    Disaster(long seed) {
        this(seed, 3);
    }

    Disaster(long seed, int inWest) {
        cluster = SimulatedCluster.of(seed, "east", "east", "east");
        simulation = cluster.simulation();
        cluster.awaitVoters();
        east = List.copyOf(cluster.machines());
        west = IntStream.range(0, inWest)
                .mapToObj(_ -> cluster.addMachine("west", "rack1"))
                .toList();
        west.forEach(Machine::start);
        cluster.settle();
        simulation.runUntil(() -> west.stream().anyMatch(Disaster::votes));
        cluster.awaitVoters();
        eastVoters = east.stream().filter(Disaster::votes).toList();
        eastOther = east.stream().filter(machine -> !votes(machine)).findFirst().orElseThrow();
        westVoter = west.stream().filter(Disaster::votes).findFirst().orElseThrow();
        westOthers = west.stream().filter(machine -> !votes(machine)).toList();
        assertThat(eastVoters).hasSize(2);
    }

    static boolean votes(Machine machine) {
        return machine.cluster().voters().contains(machine.node().id());
    }

    static Metadata metadata(Machine machine) {
        return machine.cluster().metadata();
    }

    static boolean has(Machine machine, TableId table) {
        return metadata(machine).schema().tables().stream()
                .anyMatch(each -> each.id().equals(table));
    }

    static boolean isRetired(Machine machine) {
        return machine.node().retired().isDone();
    }

    static List<HostId> ids(Collection<Machine> machines) {
        return machines.stream().map(machine -> machine.node().id()).sorted().toList();
    }

    /** Makes every write of the machine's metadata file fail while the condition holds, and no other write. */
    static void failToStoreMetadata(Machine machine, BooleanSupplier condition) {
        Path draft = Machine.FOLDER.resolve("metadata.new");
        machine.disk().beforeEachChange(change -> {
            if (change == SimulatedDisk.Change.WRITE && machine.disk().exists(draft) && condition.getAsBoolean()) {
                machine.disk().delete(draft);
                throw new UncheckedIOException(new IOException("not now"));
            }
        });
    }

    void loseEast() {
        east.forEach(Machine::crash);
        cluster.settle();
    }

    Recovered recoverOn(Machine machine) {
        return simulation.await(machine.node().recoverMetadata());
    }

    TableId createTableOn(Machine machine, Replication replication) {
        var id = new TableId(simulation.random().nextLong());
        simulation.await(machine.createTable(id, replication));
        return id;
    }

    /** These machines come to share one metadata, voters from among themselves, and each one's changes. */
    void assertWorking(List<Machine> group) {
        simulation.runUntil(() -> group.stream()
                .allMatch(machine -> group.stream().allMatch(machine::sees)
                        && metadata(machine)
                                .lineage()
                                .equals(metadata(group.getFirst()).lineage())
                        && machine.cluster().voters().size() == Math.min(3, group.size())
                        && ids(group).containsAll(machine.cluster().voters())));
        for (Machine machine : group) {
            TableId table = createTableOn(machine, WEST_ONLY);
            assertThat(group).allMatch(each -> has(each, table));
        }
        assertThat(group).noneMatch(Disaster::isRetired);
    }
}
