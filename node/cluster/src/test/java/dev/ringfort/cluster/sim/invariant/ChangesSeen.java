package dev.ringfort.cluster.sim.invariant;

import dev.ringfort.cluster.metadata.Lag;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.model.Violation;
import dev.ringfort.cluster.sim.world.Observer;
import dev.ringfort.cluster.sim.world.Request;
import dev.ringfort.cluster.sim.world.Strike;
import dev.ringfort.cluster.sim.world.World;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Once a change of the metadata is acknowledged, a strong query sees it on every node that is in touch. Here that is each node that
 * no fault has struck lately, while none has struck the network, however wrong the clocks are and whichever others are down.
 */
public final class ChangesSeen implements Observer {
    private static final long RECOVERY_NANOS = Duration.ofSeconds(15).toNanos();
    private static final Set<String> HARMLESS = Set.of("clock skew", "clock step", "flipped bit");
    private static final Set<String> OF_MACHINES =
            Set.of("kill", "power cut", "pause", "hung disk", "long absence", "death in disk call");

    private final World world;
    private final IdentityHashMap<Strike, String> recent = new IdentityHashMap<>();
    private final IdentityHashMap<Strike, Long> ends = new IdentityHashMap<>();
    private long checked;

    public ChangesSeen(World world) {
        this.world = world;
    }

    /** How often a node was held to it. */
    public long checked() {
        return checked;
    }

    @Override
    public void struck(String fault, Strike strike) {
        if (!HARMLESS.contains(fault)) {
            recent.put(strike, fault);
        }
    }

    @Override
    public void ended(String fault, Strike strike) {
        ends.put(strike, world.simulation().nanos());
    }

    @Override
    public void changed(Request request, Predicate<Metadata> hasIt) {
        for (Machine machine : world.machines(
                each -> each.isReady() && isInTouch(each, request) && isInTouch(request.via(), request))) {
            checked++;
            if (machine.cluster().lag() == Lag.NONE
                    && !hasIt.test(machine.cluster().metadata())) {
                throw new Violation("%s is acknowledged, but a strong query on %s would not see it", request, machine);
            }
        }
    }

    private boolean isInTouch(Machine machine, Request request) {
        return request.routing().isFullMember(machine.node().id())
                && !world.outgoing().contains(machine)
                && recent.entrySet().stream()
                        .filter(fault ->
                                ends.getOrDefault(fault.getKey(), Long.MAX_VALUE) > request.nanos() - RECOVERY_NANOS)
                        .allMatch(fault -> OF_MACHINES.contains(fault.getValue())
                                && !fault.getKey().disturbed().contains(machine));
    }
}
