package dev.ringfort.cluster.sim.fault;

import dev.ringfort.cluster.sim.world.Strike;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.port.Futures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The faults of one run. Each run has only some kinds, since a few that recur find more than all at once. */
public final class Nemesis {
    private static final List<Fault> ALL = Stream.of(
                    NetworkFaults.ALL, Outages.ALL, ClockFaults.ALL, DiskFaults.ALL, Wipes.ALL)
            .flatMap(List::stream)
            .toList();

    private final World world;
    private final List<Fault> deck = new ArrayList<>();
    private final List<String> active = new ArrayList<>();
    private final int mostAtOnce;

    public Nemesis(World world) {
        this.world = world;
        mostAtOnce = world.random().nextInt(1, 5);
        double share = world.random().nextDouble(0.2, 1);
        while (deck.size() < 6) {
            ALL.stream()
                    .filter(_ -> world.random().nextDouble() < share)
                    .forEach(fault -> deck.addAll(Collections.nCopies(fault.weight(), fault)));
        }
    }

    public static List<String> names() {
        return ALL.stream().map(Fault::name).toList();
    }

    /** Strikes with any fault, unless too many are in force. Runs {@code ending} shortly before the fault is undone. */
    public void strike(Runnable ending) {
        if (active.size() < mostAtOnce) {
            Fault fault = world.pick(deck);
            fault.begin().apply(world).ifPresent(strike -> follow(fault.name(), strike, ending));
        }
    }

    /** The names of those in force. */
    public List<String> active() {
        return List.copyOf(active);
    }

    private void follow(String fault, Strike strike, Runnable ending) {
        active.add(fault);
        world.note(
                "FAULT %s: %s, for %d ms",
                fault, strike.detail(), strike.lasts().toMillis());
        world.tell(observer -> observer.struck(fault, strike));
        world.simulation().after(strike.lasts().minusMillis(5), ending);
        world.simulation()
                .after(
                        strike.lasts(),
                        () -> Futures.then(
                                strike.end().get(),
                                _ -> {
                                    active.remove(fault);
                                    world.note("OVER %s: %s", fault, strike.detail());
                                    world.tell(observer -> observer.ended(fault, strike));
                                },
                                failure -> {
                                    throw new AssertionError(fault + " could not be undone", failure);
                                }));
    }
}
