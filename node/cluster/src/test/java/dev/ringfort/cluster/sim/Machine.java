package dev.ringfort.cluster.sim;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.cluster.node.NodeSettings;
import dev.ringfort.cluster.transaction.Claim;
import dev.ringfort.cluster.transaction.Errand;
import dev.ringfort.cluster.transaction.Transaction;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.sim.SimulatedDisk;
import dev.ringfort.core.sim.SimulatedNetwork;
import dev.ringfort.core.sim.SimulatedScheduler;
import dev.ringfort.core.sim.Simulation;
import dev.ringfort.storage.store.Part;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;

/** A simulated disk, and the node that runs on it from time to time. */
public final class Machine {
    /** So little that tests flush and compact. */
    public static final long STORAGE_MEMORY = 256 << 10;

    public static final Path FOLDER = Path.of("/data");

    private final SimulatedCluster cluster;
    private final Simulation simulation;
    private final Location location;
    private final String name;
    private SimulatedDisk disk;
    private long clockErrorMicros;
    private boolean doomed;
    private boolean founds;
    private String replaces;
    private long streamLimit;
    private boolean drained;
    private InetAddress address;
    private SimulatedScheduler scheduler;
    private SimulatedNetwork.Host host;
    private Node node;
    private boolean running;

    Machine(SimulatedCluster cluster, Location location, boolean founds) {
        this.cluster = cluster;
        this.simulation = cluster.simulation();
        this.location = location;
        this.founds = founds;
        this.name = location.datacenter() + cluster.machines().size();
        this.disk = new SimulatedDisk(simulation.random());
        disk.addPageCache(0.5);
        this.address = cluster.newAddress();
    }

    /** The folder of a node that has left would refuse. */
    public void start() {
        if (hasLeft()) {
            return;
        }
        start(founds ? List.of() : List.of(SimulatedCluster.ALL_MACHINES, SimulatedCluster.NOBODY));
    }

    public void start(List<String> seeds) {
        start(new NodeSettings(
                FOLDER,
                "simulated",
                location.datacenter(),
                location.rack(),
                seeds,
                false,
                replaces,
                streamLimit,
                STORAGE_MEMORY));
    }

    public void start(NodeSettings settings) {
        scheduler = new SimulatedScheduler(simulation, name);
        host = cluster.network().attach(address, scheduler);
        running = true;
        try {
            node = Node.start(settings, new Ports(clock(), simulation.random(), scheduler, disk, host));
        } catch (RuntimeException refused) {
            running = false;
            throw refused;
        }
        cluster.started(node);
        founds = false;
        drained = false;
        // Requests in flight have this long to end, as when a server closes its port.
        node.stopServingBy(() -> {
            drained = true;
            return Futures.after(Duration.ofSeconds(12), scheduler.controlLoop());
        });
    }

    /** From its next start on. */
    public void replace(Machine old) {
        replaces = old.node().id().toString();
    }

    /** From its next start on. */
    public void limitStreaming(long bytesPerSecond) {
        streamLimit = bytesPerSecond;
    }

    public boolean hasLeft() {
        return node != null && node.state() == Node.State.LEFT;
    }

    /** Ends the process and loses what it had not synced. Unlike after {@link #cutPower}, peers notice at once. */
    public void crash() {
        end();
        host.detach();
        disk.cutPower();
    }

    /** SIGKILL: the links close, and unsynced bytes stay in the system's cache. */
    public void kill() {
        end();
        host.detach();
        replaceDisk();
    }

    /** The machine falls silent, and loses what it had not synced. */
    public void cutPower() {
        end();
        host.vanish();
        replaceDisk();
        disk.cutPower();
    }

    /** Has {@link #kill} or {@link #cutPower} strike within a task, once so many more changes have reached the disk. */
    public void doom(int changes, Consumer<Machine> death) {
        int[] left = {changes};
        doomed = true;
        disk.beforeEachChange(_ -> {
            if (left[0]-- == 0) {
                death.accept(this);
            }
        });
    }

    public void spare() {
        doomed = false;
        disk.beforeEachChange(_ -> {});
    }

    /** Whether it runs, and is neither paused nor doomed. */
    public boolean isUndisturbed() {
        return running && !doomed && !scheduler.isPaused();
    }

    /** For a machine that is off. */
    public void putBack(SimulatedDisk snapshot) {
        disk = snapshot;
    }

    public void stepClock(Duration step) {
        clockErrorMicros += step.toNanos() / 1000;
    }

    public Clock clock() {
        Clock exact = simulation.clock();
        return new Clock() {
            @Override
            public long micros() {
                return exact.micros() + clockErrorMicros;
            }

            @Override
            public long nanos() {
                return exact.nanos();
            }
        };
    }

    public SimulatedScheduler scheduler() {
        return scheduler;
    }

    public String rack() {
        return location.rack();
    }

    public String datacenter() {
        return location.datacenter();
    }

    public void moveTo(InetAddress other) {
        address = other;
    }

    public boolean isRunning() {
        return running;
    }

    public boolean isReady() {
        return running && node.ready().state() == Future.State.SUCCESS && !drained && !hasLeft();
    }

    public InetAddress address() {
        return address;
    }

    public SimulatedDisk disk() {
        return disk;
    }

    public Node node() {
        return node;
    }

    public Cluster cluster() {
        return node.cluster().orElseThrow();
    }

    public boolean sees(Machine other) {
        return other.node != null
                && cluster().peer(other.node.id()).filter(Peer::up).isPresent();
    }

    public CompletableFuture<Boolean> createTable(TableId id, Replication replication) {
        String keyspace = "ks_" + id;
        return cluster().changeSchema(metadata -> {
            assertThat(metadata.schema().keyspace(keyspace))
                    .as("a change is applied once")
                    .isEmpty();
            return metadata.schema().with(Keyspace.empty(keyspace, replication).with(new Table(id, keyspace, "t")));
        });
    }

    /** Changes the replication of the keyspace that {@link #createTable} made for the table. */
    public CompletableFuture<Boolean> replicate(TableId id, Replication replication) {
        return cluster().changeSchema(metadata -> {
            Keyspace keyspace = metadata.schema().keyspace("ks_" + id).orElseThrow();
            return metadata.schema().with(keyspace.withReplication(replication));
        });
    }

    public CompletableFuture<Page> gather(Query query) {
        return onLoop(loop -> cluster().coordinator(loop).gather(query));
    }

    public CompletableFuture<Void> write(Mutation mutation, Consistency level) {
        return onLoop(loop -> cluster().coordinator(loop).write(List.of(mutation), level));
    }

    public CompletableFuture<Void> writeLogged(List<Mutation> batch, Consistency level) {
        return onLoop(loop -> cluster().coordinator(loop).writeLogged(batch, level));
    }

    public CompletableFuture<Bytes> transact(
            Transaction transaction, Claim claim, Consistency serial, Consistency level) {
        return onLoop(loop -> cluster().coordinator(loop).transact(transaction, claim, serial, level));
    }

    public CompletableFuture<Void> lead(Errand errand, Consistency level) {
        return onLoop(loop -> cluster().coordinator(loop).lead(List.of(errand), level));
    }

    public CompletableFuture<Page> read(Query query, Consistency level) {
        return onLoop(loop -> cluster().coordinator(loop).read(query, level));
    }

    /** Writes to this node's store alone, as a write that reached no other replica would. */
    public void writeLocally(Mutation mutation) {
        simulation.await(onLoop(loop -> node.store().write(mutation, loop)));
    }

    public Chunk readLocally(Query query) {
        return Pages.readAll(
                query, page -> simulation.await(onLoop(loop -> node.store().read(page, Part.WHOLE, loop))));
    }

    public Chunk readAll(Query query, Consistency level) {
        return Pages.readAll(query, page -> simulation.await(read(page, level)));
    }

    /** Does the work on one of the request loops. */
    public <T> CompletableFuture<T> onLoop(Function<Loop, CompletableFuture<T>> work) {
        List<Loop> loops = scheduler.requestLoops();
        Loop loop = loops.get(simulation.random().nextInt(loops.size()));
        return completedFuture(loop).thenComposeAsync(work, loop);
    }

    @Override
    public String toString() {
        return name;
    }

    private void end() {
        running = false;
        scheduler.stop();
    }

    /** A task in which the process dies runs to its end, but on a disk that nobody looks at again. */
    private void replaceDisk() {
        spare();
        disk = disk.copy(simulation.random());
    }
}
