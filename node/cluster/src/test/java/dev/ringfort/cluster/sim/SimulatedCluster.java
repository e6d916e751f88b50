package dev.ringfort.cluster.sim;

import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.node.ClusterListener;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.schema.TableOptions;
import dev.ringfort.core.sim.SimulatedNetwork;
import dev.ringfort.core.sim.Simulation;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Real nodes on simulated machines, all on the calling thread. */
public final class SimulatedCluster {
    /** A name with the address of every running machine, like a headless Service. */
    static final String ALL_MACHINES = "machines";

    /** A seed that never answers, so that a machine that runs alone is not its own only seed. */
    static final String NOBODY = "10.9.9.9";

    private final Simulation simulation;
    private final SimulatedNetwork network;
    private final List<Machine> machines = new ArrayList<>();
    private final List<Node> everStarted = new ArrayList<>();
    private final List<Runnable> onMetadataChange = new ArrayList<>();
    private int addressesUsed;

    private Consumer<Machine> onReady = _ -> {};

    public SimulatedCluster(long seed) {
        simulation = new Simulation(seed);
        network = new SimulatedNetwork(simulation);
        network.name(
                ALL_MACHINES, () -> running().stream().map(Machine::address).toList());
    }

    /** A cluster with one node for each datacenter name given, all of which see each other. */
    public static SimulatedCluster of(long seed, String... datacenters) {
        var cluster = new SimulatedCluster(seed);
        for (String datacenter : datacenters) {
            cluster.addMachine(datacenter, "rack1").start();
        }
        cluster.settle();
        return cluster;
    }

    public Simulation simulation() {
        return simulation;
    }

    public SimulatedNetwork network() {
        return network;
    }

    public List<Machine> machines() {
        return machines;
    }

    public Machine machine(int index) {
        return machines.get(index);
    }

    public List<Machine> running() {
        return machines.stream()
                .filter(machine -> machine.isRunning() && !machine.hasLeft())
                .toList();
    }

    /** The first machine founds the cluster when it starts; the others join it. */
    public Machine addMachine(String datacenter, String rack) {
        var machine = new Machine(this, new Location(datacenter, rack), machines.isEmpty());
        machines.add(machine);
        return machine;
    }

    public InetAddress newAddress() {
        addressesUsed++;
        return InetAddress.ofLiteral("10.0." + addressesUsed / 256 + "." + addressesUsed % 256);
    }

    /** Runs until every running node is ready, and sees exactly the running ones as up. */
    public void settle() {
        running().forEach(machine -> simulation.await(machine.node().ready()));
        simulation.runUntil(() -> running().stream()
                .allMatch(machine -> machines.stream()
                        .allMatch(other -> machine.sees(other) == running().contains(other))));
    }

    /** Runs until the metadata log has as many voters as it wants. */
    public void awaitVoters() {
        int wanted = Math.min(3, machines.size());
        simulation.runUntil(() -> running().stream()
                .allMatch(machine -> machine.cluster().voters().size() == wanted));
        simulation.runFor(Duration.ofSeconds(10));
    }

    /** Silently holds up everything between these machines and the rest. */
    public void isolate(Collection<Machine> group) {
        Set<InetAddress> inside = group.stream().map(Machine::address).collect(Collectors.toSet());
        network.cut((from, to) -> inside.contains(from) != inside.contains(to));
    }

    /** Frees the memory that its nodes took outside the heap. The cluster cannot run afterwards. */
    public void discard() {
        everStarted.forEach(node -> NativeMemory.free(node.store()));
    }

    /** Runs the action whenever a node that has joined has new metadata. */
    public void onMetadataChange(Runnable action) {
        onMetadataChange.add(action);
    }

    /** Runs the action whenever a machine has started and holds its data. */
    public void onReady(Consumer<Machine> action) {
        onReady = action;
    }

    void started(Node node) {
        everStarted.add(node);
        Futures.then(
                node.ready(),
                cluster -> {
                    machines.stream()
                            .filter(machine -> node.equals(machine.node()))
                            .forEach(onReady);
                    cluster.subscribe(new ClusterListener() {
                        @Override
                        public void metadataChanged(Metadata before, Metadata after) {
                            onMetadataChange.forEach(Runnable::run);
                        }

                        @Override
                        public void peerChanged(Peer before, Peer after) {}
                    });
                },
                _ -> {});
    }

    /** Its tombstones go as soon as repair allows. */
    public TableId createTableWithoutGrace(Replication replication) {
        var id = new TableId(simulation.random().nextLong());
        var options = new TableOptions(
                new TreeMap<>(Map.of("gc_grace_seconds", "1")),
                new TreeMap<>(Map.of("compaction", new TreeMap<>(Map.of("tombstone_compaction_interval", "0")))));
        simulation.await(running()
                .getFirst()
                .cluster()
                .changeSchema(metadata -> metadata.schema()
                        .with(Keyspace.empty("ks_" + id, replication)
                                .with(new Table(id, "ks_" + id, "t").withOptions(options)))));
        return id;
    }

    public TableId createTable(Replication replication) {
        var id = new TableId(simulation.random().nextLong());
        simulation.await(running().getFirst().createTable(id, replication));
        return id;
    }
}
