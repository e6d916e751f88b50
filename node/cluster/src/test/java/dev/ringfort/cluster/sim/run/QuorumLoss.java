package dev.ringfort.cluster.sim.run;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.RecoveryRefusedException;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.model.Shape;
import dev.ringfort.cluster.sim.operation.Traffic;
import dev.ringfort.cluster.sim.world.Strike;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.TableId;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The last act of some runs. The datacenters with most of the metadata's voters are lost under load, and the survivors
 * recover the metadata. Then the lost machines return: the voters among them must retire, and disturb nothing. In
 * most runs the lost members have been removed by then.
 */
final class QuorumLoss {
    static final String FAULT = "quorum lost";

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final World world;
    private final MoveWatch moves;
    private final Traffic traffic;

    QuorumLoss(World world, MoveWatch moves) {
        this.moves = moves;
        this.world = world;
        this.traffic = Traffic.routine(world);
    }

    /** Gives whether there were datacenters whose loss ends the quorum and leaves a survivor. */
    boolean strike() {
        Set<HostId> voterIds = world.machines().getFirst().cluster().voters();
        List<Machine> voters =
                world.machines(machine -> voterIds.contains(machine.node().id()));
        List<String> spared = world.layout().nodes().keySet().stream()
                .filter(name -> 2
                                * voters.stream()
                                        .filter(voter -> voter.datacenter().equals(name))
                                        .count()
                        < voters.size())
                .toList();
        if (spared.isEmpty()) {
            return false;
        }
        String surviving = world.pick(spared);
        List<Machine> lost = world.machines(machine -> !machine.datacenter().equals(surviving));
        serve(Duration.ofMillis(20));
        boolean joining = world.random().nextBoolean();
        if (joining) {
            joinUpToSomeStep(surviving);
        }
        inflict(FAULT, lost, () -> {
            world.lost().addAll(lost);
            lost.forEach(Machine::cutPower);
        });
        serve(Duration.ofSeconds(20));
        recover();
        truncate();
        if (joining || world.random().nextBoolean()) {
            remove(lost);
        }
        lost.forEach(Machine::start);
        serve(Duration.ofSeconds(10));
        world.await(
                PATIENCE,
                Duration.ofSeconds(1),
                () -> voters.stream()
                        .filter(voter ->
                                lost.contains(voter) && !voter.node().retired().isDone())
                        .map(voter -> "the old voter " + voter + " has not retired")
                        .findFirst());
        lost.forEach(Machine::kill);

        return true;
    }

    private void joinUpToSomeStep(String datacenter) {
        String step = world.pick(MoveWatch.STEPS);
        Machine joiner = world.addMachine(datacenter);
        world.simulation()
                .runUntil(() -> joiner.isReady()
                        || moves.stage()
                                .filter(stage -> stage.step().equals(step))
                                .isPresent());
    }

    private void remove(List<Machine> lost) {
        world.simulation()
                .await(survivor()
                        .node()
                        .movement()
                        .remove(
                                lost.stream()
                                        .map(machine -> machine.node().id())
                                        .toList(),
                                true));
        serve(Duration.ofSeconds(5));
    }

    /** Half of the time the node dies during its first attempt, as a rule within a call to its disk. */
    private void recover() {
        Machine via = survivor();
        if (world.random().nextBoolean()) {
            Strike death = inflict(
                    "death in disk call",
                    List.of(via),
                    () -> via.doom(world.random().nextInt(24), Machine::cutPower));
            Futures.forget(via.node().recoverMetadata());
            world.simulation().runFor(Duration.ofSeconds(15));
            via.spare();
            if (!via.isRunning()) {
                via.start();
            }
            world.simulation().runFor(Duration.ofSeconds(12));
            world.tell(observer -> observer.ended("death in disk call", death));
        }
        CompletableFuture<?> recovery = via.node().recoverMetadata();
        serve(Duration.ofSeconds(12));
        try {
            world.simulation().await(recovery);
        } catch (RecoveryRefusedException refusal) {
            if (!refusal.getMessage().contains("nothing to recover")
                    || world.metadata().epoch().generation() == 1) {
                throw refusal;
            }
        }
    }

    /** Shows that the schema can change again. */
    private void truncate() {
        var id = new TableId(world.random().nextLong());
        String name = world.pick(List.of(Shape.values())).tableName();
        world.simulation().await(survivor().cluster().changeSchema(metadata -> {
            Keyspace keyspace = World.keyspaceIn(metadata);
            return metadata.schema()
                    .with(keyspace.truncating(keyspace.table(name).orElseThrow(), id));
        }));
    }

    @CanIgnoreReturnValue
    private Strike inflict(String fault, List<Machine> victims, Runnable harm) {
        harm.run();
        Strike strike = Strike.undoneBy(victims.toString(), victims, Duration.ZERO, () -> {});
        world.note("FAULT %s: %s", fault, victims);
        world.tell(observer -> observer.struck(fault, strike));
        return strike;
    }

    /** Half of the requests are still to come when it returns. */
    private void serve(Duration duration) {
        traffic.burst(50, duration.multipliedBy(2));
        world.simulation().runFor(duration);
    }

    private Machine survivor() {
        return world.pick(world.survivors().stream()
                .filter(machine -> world.metadata().isFullMember(machine.node().id()))
                .toList());
    }
}
