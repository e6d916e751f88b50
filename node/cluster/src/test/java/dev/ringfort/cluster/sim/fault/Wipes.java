package dev.ringfort.cluster.sim.fault;

import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.world.Strike;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.port.Futures;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Machines that lose their disks for good. Like a flipped bit, that strikes one at a time, and only where another has a copy. */
final class Wipes {
    static final List<Fault> ALL = List.of(
            new Fault("wiped, replaced", 1, world -> wipe(world, _ -> true, Wipes::replace)),
            new Fault("wiped, removed", 1, world -> wipe(world, world::canSpare, Wipes::remove)));

    private static final int MOST_MACHINES = 12;

    private Wipes() {}

    /** With fewer than three voters, or one that is about to go, it would take a recovery of the metadata. */
    private static Optional<Strike> wipe(
            World world, Predicate<Machine> chosen, BiFunction<World, Machine, CompletableFuture<?>> mend) {
        if (!world.damaged().isEmpty()
                || world.layout().leastCopies() < 2
                || world.cluster().machines().size() >= MOST_MACHINES
                || world.machines().stream().anyMatch(world.outgoing()::contains)
                || world.machines(Machine::isReady).stream().anyMatch(machine -> livingVoters(world, machine) < 3)) {
            return Optional.empty();
        }
        return world.anyMachine(machine -> machine.isReady()
                        && machine.isUndisturbed()
                        && world.layout().nodes().containsKey(machine.datacenter())
                        && chosen.test(machine))
                .map(victim -> {
                    victim.cutPower();
                    world.giveUp(victim);
                    return new Strike(
                            victim.toString(),
                            List.of(victim),
                            world.between(Duration.ofMillis(100), Duration.ofSeconds(20)),
                            () -> mend.apply(world, victim).thenRun(() -> ended(world, victim)));
                });
    }

    /** A member that was wiped keeps its vote for a moment after it has been made good. */
    private static long livingVoters(World world, Machine asked) {
        return world.machines().stream()
                .filter(machine ->
                        asked.cluster().voters().contains(machine.node().id()))
                .count();
    }

    private static CompletableFuture<?> replace(World world, Machine victim) {
        Machine heir = world.addHeir(victim);
        return world.when(() -> isMadeGood(world, victim)
                && world.metadata().isFullMember(heir.node().id()));
    }

    private static CompletableFuture<?> remove(World world, Machine victim) {
        return world.when(() -> {
            if (!world.metadata().hasDeparted(victim.node().id())
                    && world.random().nextInt(4) == 0) {
                world.anyMachine(Machine::isReady)
                        .ifPresent(via -> Futures.forget(via.node()
                                .movement()
                                .remove(List.of(victim.node().id()), false)));
            }
            return isMadeGood(world, victim);
        });
    }

    private static boolean isMadeGood(World world, Machine victim) {
        return !world.metadata().members().containsKey(victim.node().id());
    }

    /** Half of them were not gone after all, and must do no harm. */
    private static void ended(World world, Machine victim) {
        world.damaged().remove(victim);
        if (world.random().nextBoolean()) {
            victim.start();
        }
    }
}
