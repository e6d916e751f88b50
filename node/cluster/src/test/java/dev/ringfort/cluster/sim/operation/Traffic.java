package dev.ringfort.cluster.sim.operation;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.port.Loop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The requests of one run. Bursts reach into the milliseconds around a fault, and lulls keep simulated minutes cheap. */
public final class Traffic {
    private static final List<Consistency> LEVELS = List.of(Consistency.values());

    private final World world;
    private final List<Operation> deck = new ArrayList<>();
    private final List<Consistency> favourites;
    private int sent;

    /** With some of the commands that change the metadata. */
    public static Traffic varied(World world) {
        return new Traffic(
                world,
                Stream.concat(
                                Commands.RARE.stream()
                                        .filter(_ -> world.random().nextInt(3) == 0),
                                Topology.ALL.stream()
                                        .filter(_ -> world.layout().moves()
                                                && world.random().nextInt(3) > 0))
                        .toList());
    }

    /** With none of the commands that change the metadata. */
    public static Traffic routine(World world) {
        return new Traffic(world, List.of());
    }

    private Traffic(World world, List<Operation> rare) {
        this.world = world;
        Stream.of(Writes.ALL, Reads.ALL, CachedReads.ALL, Transactions.ALL, Commands.ROUTINE, rare)
                .flatMap(List::stream)
                .forEach(operation -> deck.addAll(Collections.nCopies(operation.weight(), operation)));
        favourites = List.of(
                Consistency.QUORUM,
                world.pick(List.of(Consistency.QUORUM, Consistency.LOCAL_QUORUM)),
                world.pick(LEVELS));
    }

    public static List<String> names() {
        return Stream.of(
                        Writes.ALL,
                        Reads.ALL,
                        CachedReads.ALL,
                        Transactions.ALL,
                        Commands.ROUTINE,
                        Commands.RARE,
                        Topology.ALL)
                .flatMap(List::stream)
                .map(Operation::name)
                .toList();
    }

    /** The clients' operations that have reached a coordinator. A read of several pages counts once. */
    public int sent() {
        return sent;
    }

    /** Spreads so many operations over the coming time. */
    public void burst(int operations, Duration within) {
        int focus = world.random().nextInt(1 << 20);
        for (int i = 0; i < operations; i++) {
            world.simulation().after(Duration.ofNanos(world.random().nextLong(within.toNanos())), () -> issue(focus));
        }
    }

    private void issue(int focus) {
        Operation operation = world.pick(deck);
        Consistency level = levelFor(operation);
        world.anyMachine(machine -> machine.isReady()
                        && !machine.scheduler().isPaused()
                        && !world.lost().contains(machine))
                .ifPresent(via -> {
                    Loop loop = world.pick(via.scheduler().requestLoops());
                    loop.execute(() -> {
                        sent += Writes.ALL.contains(operation) || Reads.ALL.contains(operation) ? 1 : 0;
                        operation.action().accept(new Client(world, operation.name(), via, loop, level, focus));
                    });
                });
    }

    private Consistency levelFor(Operation operation) {
        Consistency level = world.pick(world.random().nextBoolean() ? favourites : LEVELS);
        return level == Consistency.ANY
                        && !Writes.ALL.contains(operation)
                        && !operation.name().endsWith("write")
                ? Consistency.ALL
                : level;
    }
}
