package dev.ringfort.cluster.sim.fault;

import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.world.Strike;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.sim.SimulatedScheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Disks that hang, and disks that lie. */
final class DiskFaults {
    static final List<Fault> ALL =
            List.of(new Fault("hung disk", 2, DiskFaults::hang), new Fault("flipped bit", 2, DiskFaults::flip));

    private static final Path SSTABLES = Machine.FOLDER.resolve("store/sstables");

    private DiskFaults() {}

    private static Optional<Strike> hang(World world) {
        return world.anyMachine(Machine::isRunning).map(victim -> {
            SimulatedScheduler process = victim.scheduler();
            process.stallWorkers();
            return Strike.undoneBy(
                    victim.toString(),
                    List.of(victim),
                    world.between(Duration.ofMillis(20), Duration.ofSeconds(20)),
                    process::resumeWorkers);
        });
    }

    /** One node at a time, and only where another has a copy. Unless a read finds the damage first, a verify does. */
    private static Optional<Strike> flip(World world) {
        if (!world.damaged().isEmpty() || world.layout().leastCopies() < 2) {
            return Optional.empty();
        }
        return world.anyMachine(
                        machine -> machine.isReady() && !sstables(machine).isEmpty())
                .map(victim -> {
                    Path file = world.pick(sstables(victim));
                    int position = world.random()
                            .nextInt((int) victim.disk().open(file).size());
                    victim.disk().flipBit(file, position, world.random().nextInt(Byte.SIZE));
                    world.damaged().add(victim);
                    world.model().diskDamaged();
                    return new Strike(
                            "%s, %s at %d".formatted(victim, file, position),
                            List.of(victim),
                            world.between(Duration.ofSeconds(1), Duration.ofSeconds(40)),
                            () -> healed(world, victim));
                });
    }

    private static List<Path> sstables(Machine machine) {
        return machine.disk().list(SSTABLES).stream()
                .filter(file -> file.toString().endsWith(".sst")
                        && machine.disk().open(file).size() > 0)
                .toList();
    }

    private static CompletableFuture<Void> healed(World world, Machine victim) {
        var sound = new CompletableFuture<Void>();
        verify(world, victim, sound);
        return sound.thenRun(() -> world.damaged().remove(victim));
    }

    private static void verify(World world, Machine victim, CompletableFuture<Void> sound) {
        if (sound.isDone()) {
            return;
        }
        world.simulation().after(Duration.ofSeconds(3), () -> verify(world, victim, sound));
        if (!world.machines().contains(victim)) {
            sound.complete(null);
        } else if (victim.isReady()) {
            Futures.then(
                    victim.node().store().maintenance().verify(world.tableIds(victim)),
                    losses -> {
                        if (losses.isEmpty()) {
                            sound.complete(null);
                        }
                    },
                    _ -> {});
        }
    }
}
