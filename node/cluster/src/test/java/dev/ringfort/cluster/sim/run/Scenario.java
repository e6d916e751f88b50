package dev.ringfort.cluster.sim.run;

import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.cluster.sim.fault.Nemesis;
import dev.ringfort.cluster.sim.invariant.Agreement;
import dev.ringfort.cluster.sim.invariant.ChangesSeen;
import dev.ringfort.cluster.sim.invariant.KnownFailures;
import dev.ringfort.cluster.sim.invariant.LocalService;
import dev.ringfort.cluster.sim.invariant.NeverForgets;
import dev.ringfort.cluster.sim.invariant.OnDisks;
import dev.ringfort.cluster.sim.invariant.Purges;
import dev.ringfort.cluster.sim.invariant.ViewsFollow;
import dev.ringfort.cluster.sim.model.Encoding;
import dev.ringfort.cluster.sim.model.Shape;
import dev.ringfort.cluster.sim.model.ViewShape;
import dev.ringfort.cluster.sim.model.Violation;
import dev.ringfort.cluster.sim.operation.Traffic;
import dev.ringfort.cluster.sim.operation.Transactions;
import dev.ringfort.cluster.sim.world.Layout;
import dev.ringfort.cluster.sim.world.Trace;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.schema.TableOptions;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The run of one seed: a cluster forms, serves under faults, is left alone to converge and purge, and is checked. */
final class Scenario {
    static final int LEAST_OPERATIONS = 1000;

    private static final int BURST = 24;

    private final long seed;
    private final World world;
    private final Coverage coverage = new Coverage();

    /** Prints a trace to the stream, unless it is null. */
    Scenario(long seed, PrintStream out) {
        this.seed = seed;
        // Neighbouring seeds of java.util.Random begin alike.
        var cluster = new SimulatedCluster(new SplittableRandom(seed).nextLong());
        var trace = new Trace(cluster.simulation(), out);
        NodeLogs.sendTo(trace);
        world = new World(cluster, Layout.choose(cluster.simulation().random()), trace);
    }

    /** Throws an {@link AssertionError} that names the seed and what was broken. */
    void run() {
        try {
            form();
            var agreement = new Agreement(world);
            var changes = new ChangesSeen(world);
            List.of(
                            new KnownFailures(),
                            new OnDisks(world),
                            new NeverForgets(world),
                            new LocalService(world),
                            changes,
                            agreement)
                    .forEach(world::observe);
            var moves = new MoveWatch(world);
            serveUnderFaults(moves);
            world.note("The faults are over");
            agreement.await();
            var views = new ViewsFollow(world);
            var _ = views.await();
            purgeAndRestart();
            agreement.await();
            coverage.add("rows of views that were compared with their base", views.await());
            coverage.add("weak reads that hit the cache", world.cachedReads().hits());
            coverage.add("nodes that were held to an acknowledged change", changes.checked());
            coverage.add(Coverage.APPENDS, world.transactions().checkAll());
            if (world.random().nextInt(3) == 0 && new QuorumLoss(world, moves).strike()) {
                coverage.add("recoveries of the metadata", 1);
                agreement.awaitAmongSurvivors();
            }
        } catch (RuntimeException | AssertionError failure) {
            throw failed(failure);
        } finally {
            coverage.add(Coverage.SECONDS, world.simulation().nanos() / 1_000_000_000);
            world.cluster().discard();
        }
    }

    Coverage coverage() {
        return coverage;
    }

    long fingerprint() {
        return world.simulation().fingerprint();
    }

    private void form() {
        world.layout()
                .nodes()
                .forEach((datacenter, nodes) ->
                        IntStream.range(0, nodes + spares()).forEach(_ -> world.addMachine(datacenter)));
        world.cluster().settle();
        Keyspace keyspace = Keyspace.empty(World.KEYSPACE, world.layout().anyReplication(world.random()));
        for (Shape shape : Shape.values()) {
            keyspace = keyspace.with(ViewShape.base(
                            new TableId(world.random().nextLong()), World.KEYSPACE, shape.tableName(), eagerToPurge())
                    .withIndexes(
                            List.of(Encoding.index(new TableId(world.random().nextLong()), shape))));
        }
        Keyspace whole =
                keyspace.with(new Table(new TableId(world.random().nextLong()), World.KEYSPACE, Transactions.TABLE));
        world.note("%s, %s", world.layout(), whole.replication());
        world.simulation()
                .await(world.machines()
                        .getFirst()
                        .cluster()
                        .changeSchema(metadata -> metadata.schema().with(whole)));
        world.machines()
                .forEach(machine ->
                        world.note("%s is %s", machine, machine.node().id()));
    }

    /** Nodes that can leave. */
    private int spares() {
        return world.layout().moves()
                        && world.random().nextInt(world.layout().nodes().size()) == 0
                ? 1
                : 0;
    }

    private TableOptions eagerToPurge() {
        var compaction = new TreeMap<>(Map.of(
                "class",
                world.pick(List.of(
                        "SizeTieredCompactionStrategy", "LeveledCompactionStrategy", "UnifiedCompactionStrategy")),
                "tombstone_compaction_interval",
                "0"));
        return new TableOptions(
                new TreeMap<>(Map.of("gc_grace_seconds", world.pick(List.of("0", "1")))),
                new TreeMap<>(Map.of("compaction", compaction)));
    }

    private void serveUnderFaults(MoveWatch moves) {
        var traffic = Traffic.varied(world);
        var nemesis = new Nemesis(world);
        world.observe(coverage.observe(world, moves));
        Runnable burst = () -> traffic.burst(BURST / 3, world.between(Duration.ofMillis(10), Duration.ofSeconds(2)));
        moves.listen(_ -> {
            if (traffic.sent() < LEAST_OPERATIONS && world.random().nextInt(3) == 0) {
                traffic.burst(BURST / 3, Duration.ofMillis(20));
                nemesis.strike(burst);
            }
        });
        while (traffic.sent() < LEAST_OPERATIONS) {
            Duration span = world.between(Duration.ofMillis(2), Duration.ofMillis(200));
            traffic.burst(BURST, span);
            world.simulation().runFor(span.dividedBy(2));
            nemesis.strike(burst);
            // Now and then a lull is long enough for repair to go round, and for tombstones to be purged.
            Duration lull = world.random().nextInt(25) == 0
                    ? Duration.ofSeconds(45)
                    : world.between(Duration.ofMillis(50), Duration.ofSeconds(12));
            traffic.burst(BURST / 4, lull);
            world.simulation().runFor(lull);
        }
        world.await(
                Duration.ofMinutes(7),
                Duration.ofSeconds(1),
                () -> nemesis.active().stream()
                        .map(fault -> "the " + fault + " is not made good")
                        .findFirst());
        world.simulation().runFor(Duration.ofSeconds(2));
        coverage.add(Coverage.OPERATIONS, traffic.sent());
    }

    /** Whatever a purge or a replay of the log could bring back has its chance here. */
    private void purgeAndRestart() {
        world.simulation().runFor(Duration.ofSeconds(45));
        Machine compacted = world.pick(world.machines());
        world.simulation().await(compacted.node().store().maintenance().compact(world.tableIds(compacted)));
        long purged = new Purges(world).countOn(compacted);
        coverage.add(Coverage.PURGED, purged > 0 ? 1 : 0);
        coverage.add("rows purged on the replica that was looked at", purged);
        world.note("Every machine restarts");
        world.machines().forEach(Machine::cutPower);
        world.machines().forEach(Machine::start);
        world.simulation().runFor(Duration.ofSeconds(12));
    }

    private AssertionError failed(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null && !(cause instanceof Violation)) {
            cause = cause.getCause();
        }
        String what = cause instanceof Violation ? cause.getMessage() : cause.toString();
        return new AssertionError(
                "seed %d, at %d s: %s".formatted(seed, world.simulation().nanos() / 1_000_000_000, what), failure);
    }
}
