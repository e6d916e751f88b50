package dev.ringfort.cluster.sim.fault;

import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.world.Strike;
import dev.ringfort.cluster.sim.world.World;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Clocks that are wrong, by anything from milliseconds to hours. */
final class ClockFaults {
    static final List<Fault> ALL =
            List.of(new Fault("clock step", 2, ClockFaults::step), new Fault("clock skew", 1, ClockFaults::skew));

    private ClockFaults() {}

    /** One clock jumps, and later jumps back. */
    private static Optional<Strike> step(World world) {
        Machine victim = world.pick(world.machines());
        Duration step = error(world, Duration.ofHours(3));
        victim.stepClock(step);
        return Optional.of(Strike.undoneBy(
                victim + " by " + step,
                world.machines(),
                world.between(Duration.ofMillis(100), Duration.ofSeconds(40)),
                () -> victim.stepClock(step.negated())));
    }

    /** Every clock goes its own way, and stays wrong. */
    private static Optional<Strike> skew(World world) {
        world.machines().forEach(machine -> machine.stepClock(error(world, Duration.ofMinutes(2))));
        return Optional.of(Strike.undoneBy("for good", world.machines(), Duration.ofSeconds(5), () -> {}));
    }

    private static Duration error(World world, Duration most) {
        Duration size = world.between(Duration.ofMillis(50), most);
        return world.random().nextBoolean() ? size : size.negated();
    }
}
