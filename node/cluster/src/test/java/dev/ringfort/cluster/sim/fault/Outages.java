package dev.ringfort.cluster.sim.fault;

import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.world.Strike;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.port.Futures;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** Faults that stop processes, and start them again. */
final class Outages {
    static final List<Fault> ALL = List.of(
            new Fault("kill", 2, of((world, victim) -> stop(world, List.of(victim), Machine::kill))),
            new Fault("power cut", 3, of((world, victim) -> stop(world, List.of(victim), Machine::cutPower))),
            new Fault(
                    "blackout",
                    1,
                    of((world, _) -> stop(world, world.machines(Machine::isUndisturbed), Machine::cutPower))),
            new Fault("death in disk call", 4, of(Outages::doom)),
            new Fault("pause", 3, of(Outages::pause)),
            new Fault("new address", 2, of(Outages::readdress)),
            new Fault("long absence", 1, of(Outages::absence)),
            new Fault("datacenter lost", 3, Outages::loseDatacenter));

    private Outages() {}

    private static Function<World, Optional<Strike>> of(BiFunction<World, Machine, Strike> fault) {
        return world -> world.anyMachine(Machine::isUndisturbed).map(victim -> fault.apply(world, victim));
    }

    private static Strike stop(World world, List<Machine> victims, Consumer<Machine> death) {
        victims.forEach(death);
        return Strike.undoneBy(victims.toString(), victims, briefly(world), () -> victims.forEach(Machine::start));
    }

    /** Now and then the machine restarts first, so that it dies while it recovers. */
    private static Strike doom(World world, Machine victim) {
        Consumer<Machine> death = world.pick(List.<Consumer<Machine>>of(Machine::kill, Machine::cutPower));
        boolean restart = world.random().nextInt(3) == 0;
        if (restart) {
            death.accept(victim);
        }
        victim.doom(world.random().nextInt(world.pick(List.of(4, 16, 64))), dying -> {
            world.note("%s dies in a disk call", dying);
            death.accept(dying);
        });
        if (restart) {
            victim.start();
        }
        return Strike.undoneBy(
                victim.toString(),
                List.of(victim),
                world.between(Duration.ofSeconds(1), Duration.ofSeconds(15)),
                () -> {
                    victim.spare();
                    if (!victim.isRunning()) {
                        victim.start();
                    }
                });
    }

    private static Strike pause(World world, Machine victim) {
        victim.scheduler().pause();
        Duration lasts = world.random().nextInt(6) == 0
                ? world.between(Duration.ofSeconds(60), Duration.ofSeconds(90))
                : briefly(world);
        return Strike.undoneBy(victim.toString(), List.of(victim), lasts, victim.scheduler()::resume);
    }

    /** Each of some members comes back at the address of the next, and the last at a new one. */
    private static Strike readdress(World world, Machine victim) {
        List<Machine> victims = victim.isReady()
                ? world.machines(machine -> machine.equals(victim)
                        || (machine.isUndisturbed()
                                && machine.isReady()
                                && world.random().nextInt(3) == 0))
                : List.of(victim);
        victims.forEach(Machine::kill);
        return Strike.undoneBy(victims.toString(), victims, briefly(world), () -> {
            for (int i = 0; i < victims.size(); i++) {
                victims.get(i)
                        .moveTo(
                                i + 1 < victims.size()
                                        ? victims.get(i + 1).address()
                                        : world.cluster().newAddress());
            }
            world.wires().readdress();
            victims.forEach(Machine::start);
        });
    }

    /** Before the machine returns, the others throw its hints away and purge what they may. */
    private static Strike absence(World world, Machine victim) {
        victim.cutPower();
        Duration lasts = world.between(Duration.ofSeconds(60), Duration.ofSeconds(180));
        world.simulation()
                .after(
                        lasts.minusSeconds(1),
                        () -> world.machines(Machine::isReady).forEach(machine -> {
                            world.model().hintsDiscarded();
                            Futures.forget(machine.node().convergence().discardHints());
                            Futures.forget(machine.node().store().maintenance().compact(world.tableIds(machine)));
                        }));
        return Strike.undoneBy(victim.toString(), List.of(victim), lasts, victim::start);
    }

    private static Optional<Strike> loseDatacenter(World world) {
        if (world.layout().nodes().size() == 1) {
            return Optional.empty();
        }
        String lost = world.pick(world.machines()).datacenter();
        List<Machine> there = world.machines(machine -> machine.datacenter().equals(lost));
        Duration lasts = world.between(Duration.ofSeconds(3), Duration.ofSeconds(50));
        if (world.random().nextBoolean() && there.stream().allMatch(Machine::isUndisturbed)) {
            there.forEach(Machine::cutPower);
            return Optional.of(Strike.undoneBy(lost + " is off", there, lasts, () -> there.forEach(Machine::start)));
        }
        Runnable heal = world.wires()
                .cut((from, to) ->
                        from.datacenter().equals(lost) != to.datacenter().equals(lost));
        return Optional.of(Strike.undoneBy(lost + " is cut off", List.of(), lasts, heal));
    }

    private static Duration briefly(World world) {
        return world.between(Duration.ofMillis(20), Duration.ofSeconds(20));
    }
}
