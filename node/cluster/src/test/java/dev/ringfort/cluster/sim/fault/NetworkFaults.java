package dev.ringfort.cluster.sim.fault;

import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.world.Strike;
import dev.ringfort.cluster.sim.world.Wires;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.sim.SimulatedLink;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Faults of the links between machines. */
final class NetworkFaults {
    static final List<Fault> ALL = List.of(
            new Fault("dropped", 3, around(NetworkFaults::drop)),
            new Fault("delayed", 2, around(NetworkFaults::delay)),
            new Fault("reordered", 2, around(NetworkFaults::jitter)),
            new Fault("duplicated", 2, around(NetworkFaults::echo)),
            new Fault("stalled link", 3, around(NetworkFaults::stall)),
            new Fault("one-way cut", 3, around(NetworkFaults::cutOneWay)),
            new Fault("partition", 3, around(NetworkFaults::partition)));

    private NetworkFaults() {}

    private static Function<World, Optional<Strike>> around(BiFunction<World, Machine, Strike> fault) {
        return world -> world.anyMachine(Machine::isRunning).map(victim -> fault.apply(world, victim));
    }

    private static Wires.Way touching(Machine victim) {
        return (from, to) -> from.equals(victim) || to.equals(victim);
    }

    /** Breaks about half of a machine's links, with whatever is on them, and again a little later. */
    private static Strike drop(World world, Machine victim) {
        Runnable reset = () -> world.wires().links(touching(victim)).stream()
                .filter(_ -> world.random().nextInt(4) == 0)
                .forEach(SimulatedLink::reset);
        reset.run();
        return Strike.undoneBy(
                "at " + victim, world.machines(), world.between(Duration.ofMillis(1), Duration.ofSeconds(1)), reset);
    }

    private static Strike delay(World world, Machine victim) {
        long nanos = world.between(Duration.ofMillis(20), Duration.ofSeconds(8)).toNanos();
        Wires.Way way = someWay(world, victim);
        return lasting(
                world,
                "by " + nanos / 1_000_000 + " ms at " + victim,
                world.wires().delay(way, () -> nanos));
    }

    private static Strike jitter(World world, Machine victim) {
        long most = world.between(Duration.ofMillis(5), Duration.ofSeconds(1)).toNanos();
        return lasting(
                world,
                "at " + victim,
                world.wires().delay(touching(victim), () -> world.random().nextLong(most)));
    }

    private static Strike echo(World world, Machine victim) {
        List<SimulatedLink> links = world.wires().links(touching(victim));
        Duration lag = world.between(Duration.ofMillis(1), Duration.ofSeconds(40));
        links.forEach(link -> link.startEcho(lag));
        return lasting(
                world,
                "at " + victim + ", " + lag.toMillis() + " ms later",
                () -> links.forEach(SimulatedLink::stopEcho));
    }

    /** The sender gives such a link up and makes another, but its frames still arrive, long after newer ones. */
    private static Strike stall(World world, Machine victim) {
        Duration lasts = world.random().nextInt(4) == 0
                ? world.between(Duration.ofSeconds(60), Duration.ofSeconds(120))
                : world.between(Duration.ofSeconds(2), Duration.ofSeconds(40));
        Machine sender = world.pick(world.machines());
        boolean all = world.random().nextBoolean();
        world.wires().links((from, to) -> to.equals(victim) && (all || from.equals(sender))).stream()
                .filter(_ -> world.random().nextBoolean())
                .forEach(link -> link.stall(lasts.minusMillis(world.random().nextInt(200))));
        return Strike.undoneBy("to " + victim, world.machines(), lasts, () -> {});
    }

    private static Strike cutOneWay(World world, Machine victim) {
        return lasting(world, "at " + victim, world.wires().cut(someWay(world, victim)));
    }

    /** Two sides, and perhaps machines that belong to neither and reach both. */
    private static Strike partition(World world, Machine victim) {
        List<Machine> side = world.machines(
                machine -> machine.equals(victim) || world.random().nextInt(4) == 0);
        List<Machine> bridges = world.machines(
                machine -> !side.contains(machine) && world.random().nextInt(5) == 0);
        return lasting(
                world,
                side + " from all but " + bridges,
                world.wires()
                        .cut((from, to) -> side.contains(from) != side.contains(to)
                                && !bridges.contains(from)
                                && !bridges.contains(to)));
    }

    private static Wires.Way someWay(World world, Machine victim) {
        Machine other = world.pick(world.machines(machine -> !machine.equals(victim)));
        return world.pick(List.<Wires.Way>of(
                (from, _) -> from.equals(victim),
                (_, to) -> to.equals(victim),
                (from, to) -> from.equals(victim) && to.equals(other)));
    }

    private static Strike lasting(World world, String detail, Runnable undo) {
        return Strike.undoneBy(
                detail, world.machines(), world.between(Duration.ofMillis(100), Duration.ofSeconds(25)), undo);
    }
}
