package dev.ringfort.cluster.sim.world;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.FormatMethod;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.cluster.sim.model.Level;
import dev.ringfort.cluster.sim.model.Model;
import dev.ringfort.cluster.sim.model.Shape;
import dev.ringfort.cluster.sim.model.TableModel;
import dev.ringfort.cluster.sim.model.Violation;
import dev.ringfort.cluster.sim.operation.CachedReads;
import dev.ringfort.cluster.sim.operation.Transactions;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.sim.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A cluster with one keyspace that has a table of each {@link Shape}. */
public final class World {
    public static final String KEYSPACE = "simulated";

    private static final Duration POLL = Duration.ofMillis(500);

    private final SimulatedCluster cluster;
    private final Trace trace;
    private final Layout layout;
    private final Wires wires;
    private final Model model = new Model();
    private final Transactions transactions = new Transactions(this);
    private final CachedReads cachedReads = new CachedReads(this);

    /** By the time at which requests began, the moment of the first. */
    private final NavigableMap<Long, Long> moments = new TreeMap<>();

    private final List<Observer> observers = new ArrayList<>();
    private final Set<Request> open = new LinkedHashSet<>();
    private final Set<Machine> damaged = new LinkedHashSet<>();
    private final Set<Machine> lost = new LinkedHashSet<>();
    private final Set<Machine> outgoing = new LinkedHashSet<>();
    private final Set<Machine> gone = new LinkedHashSet<>();
    private final long streamLimit;

    public World(SimulatedCluster cluster, Layout layout, Trace trace) {
        this.cluster = cluster;
        this.layout = layout;
        this.trace = trace;
        // So slow that a few kilobytes take long enough for faults to strike.
        streamLimit = pick(List.of(0, 5_000, 20_000));
        cluster.onMetadataChange(() -> gone.addAll(machines(machine ->
                machine.node() != null && metadata().hasDeparted(machine.node().id()))));
        cluster.onReady(cachedReads::serve);
        wires = new Wires(cluster, Duration.ofMillis(pick(List.of(1, 5, 40))));
    }

    public SimulatedCluster cluster() {
        return cluster;
    }

    public Simulation simulation() {
        return cluster.simulation();
    }

    public RandomGenerator random() {
        return simulation().random();
    }

    public Layout layout() {
        return layout;
    }

    public Wires wires() {
        return wires;
    }

    public Transactions transactions() {
        return transactions;
    }

    public CachedReads cachedReads() {
        return cachedReads;
    }

    /** A {@link Model#moment} that is no later than the time. */
    public long momentAt(long nanos) {
        return Optional.ofNullable(moments.floorEntry(nanos))
                .map(Map.Entry::getValue)
                .orElse(0L);
    }

    public Model model() {
        return model;
    }

    /** Without those that have left the cluster, or lost their disks. */
    public List<Machine> machines() {
        return cluster.machines().stream()
                .filter(machine -> !gone.contains(machine))
                .toList();
    }

    public List<Machine> machines(Predicate<Machine> chosen) {
        return machines().stream().filter(chosen).toList();
    }

    /** The machines that have a flipped bit, or have not made good what it cost. */
    public Set<Machine> damaged() {
        return damaged;
    }

    /** The machines that are given up for good. No client uses them, even if they run. */
    public Set<Machine> lost() {
        return lost;
    }

    /** The machines that have been asked to leave, and so may. */
    public Set<Machine> outgoing() {
        return outgoing;
    }

    /** Whether its datacenter has enough nodes without it. */
    public boolean canSpare(Machine machine) {
        Metadata metadata = metadata();
        return machines(other -> other.datacenter().equals(machine.datacenter())
                                && !other.equals(machine)
                                && !outgoing.contains(other)
                                && metadata.isFullMember(other.node().id()))
                        .size()
                >= layout.nodes().getOrDefault(machine.datacenter(), Integer.MAX_VALUE);
    }

    /** For a machine that has lost its disk. It counts as damaged until the others have made up for that. */
    public void giveUp(Machine machine) {
        gone.add(machine);
        damaged.add(machine);
        model.diskDamaged();
        model.hintsDiscarded();
    }

    public List<Machine> survivors() {
        return machines(machine -> !lost.contains(machine));
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random().nextInt(choices.size()));
    }

    public Optional<Machine> anyMachine(Predicate<Machine> chosen) {
        List<Machine> choices = machines(chosen);
        return choices.isEmpty() ? Optional.empty() : Optional.of(pick(choices));
    }

    /** Each order of magnitude between the bounds is as likely as another. */
    public Duration between(Duration least, Duration most) {
        return Duration.ofNanos((long) StrictMath.exp(random().nextDouble(
                        StrictMath.log((double) least.toNanos()), StrictMath.log((double) most.toNanos()))));
    }

    /** Starts a machine that joins the cluster, or founds it. */
    @CanIgnoreReturnValue
    public Machine addMachine(String datacenter) {
        return start(cluster.addMachine(datacenter, "rack" + random().nextInt(2)));
    }

    /** Starts a machine that takes the place of another. */
    public Machine addHeir(Machine old) {
        Machine heir = cluster.addMachine(old.datacenter(), random().nextInt(4) == 0 ? "rack2" : old.rack());
        heir.replace(old);
        return start(heir);
    }

    /** The newest that any node has had. */
    public Metadata metadata() {
        return cluster.machines().stream()
                .flatMap(machine -> Stream.ofNullable(machine.node()))
                .flatMap(node -> node.cluster().stream())
                .map(Cluster::metadata)
                .reduce((a, b) -> a.epoch().isBefore(b.epoch()) ? b : a)
                .orElseThrow();
    }

    public static Keyspace keyspaceIn(Metadata metadata) {
        return metadata.schema().keyspace(KEYSPACE).orElseThrow();
    }

    public static Replication replicationIn(Metadata metadata) {
        return keyspaceIn(metadata).replication();
    }

    public TableModel table(Shape shape, Metadata metadata) {
        return model.table(
                keyspaceIn(metadata).table(shape.tableName()).orElseThrow().id(), shape);
    }

    public List<TableModel> tables(Metadata metadata) {
        return Stream.of(Shape.values()).map(shape -> table(shape, metadata)).toList();
    }

    public Set<TableId> tableIds(Machine machine) {
        return keyspaceIn(machine.cluster().metadata()).stored().stream()
                .map(Table::id)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Nothing is promised of a table once any node has truncated it. */
    public boolean isTruncated(TableModel table) {
        return !table(table.shape(), metadata()).equals(table);
    }

    public void observe(Observer observer) {
        observers.add(observer);
    }

    public void tell(Consumer<Observer> event) {
        observers.forEach(event);
    }

    /** The level is null for an administrator's request. */
    public Request begin(String kind, Level level, Machine via) {
        var request = new Request(kind, level, via, model.moment(), simulation().nanos());
        open.add(request);
        moments.putIfAbsent(request.nanos(), request.moment());
        tell(observer -> observer.began(request));
        return request;
    }

    /** Passes the outcome on, unless the process that was to give it has died. */
    public <T> void follow(
            Request request, CompletableFuture<T> outcome, Consumer<T> success, Consumer<Throwable> failure) {
        Futures.then(
                outcome,
                value -> close(request, null, () -> success.accept(value)),
                thrown -> close(request, thrown, () -> failure.accept(thrown)));
    }

    /** The requests that are not answered yet. One whose coordinator has died is given one last time. */
    public List<Request> unanswered() {
        List<Request> all = List.copyOf(open);
        open.removeIf(Request::isOrphan);
        return all;
    }

    /** Completes once the condition holds, which is tried twice a second. */
    public CompletableFuture<Void> when(BooleanSupplier condition) {
        var holds = new CompletableFuture<Void>();
        poll(condition, holds);
        return holds;
    }

    /** Runs until the condition holds. If it does not in time, the run fails with what is still missing. */
    public void await(Duration patience, Duration pause, Supplier<Optional<String>> missing) {
        long deadline = simulation().nanos() + patience.toNanos();
        for (Optional<String> what = missing.get(); what.isPresent(); what = missing.get()) {
            if (simulation().nanos() > deadline) {
                throw new Violation("after %d s, %s", patience.toSeconds(), what.get());
            }
            simulation().runFor(pause);
        }
    }

    @FormatMethod
    public void note(String format, Object... arguments) {
        if (trace.isOn()) {
            trace.add(format.formatted(arguments));
        }
    }

    private Machine start(Machine machine) {
        machine.limitStreaming(streamLimit);
        wires.readdress();
        machine.start();
        return machine;
    }

    private void poll(BooleanSupplier condition, CompletableFuture<Void> holds) {
        if (condition.getAsBoolean()) {
            holds.complete(null);
        } else {
            simulation().after(POLL, () -> poll(condition, holds));
        }
    }

    private void close(Request request, Throwable failure, Runnable then) {
        if (open.remove(request) && !request.isOrphan()) {
            note("%s: %s", request, failure == null ? "done" : failure);
            tell(observer -> observer.answered(request, failure));
            then.run();
        }
    }
}
