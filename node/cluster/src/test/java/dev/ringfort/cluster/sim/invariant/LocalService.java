package dev.ringfort.cluster.sim.invariant;

import dev.ringfort.cluster.coordination.CoordinationException;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.sim.model.Need;
import dev.ringfort.cluster.sim.model.Violation;
import dev.ringfort.cluster.sim.world.Observer;
import dev.ringfort.cluster.sim.world.Request;
import dev.ringfort.cluster.sim.world.Strike;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.schema.Replication;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Promise 4. A request at a LOCAL level succeeds if its own datacenter has been left alone for a while, whatever has
 * become of the others.
 */
public final class LocalService implements Observer {
    /** Enough for a heartbeat that was lost in a fault to time out, and for the next to be answered. */
    private static final long RECOVERY_NANOS = Duration.ofSeconds(15).toNanos();

    private final World world;
    private final Map<String, Long> calmSince = new HashMap<>();
    private final List<Strike> active = new ArrayList<>();

    public LocalService(World world) {
        this.world = world;
    }

    @Override
    public void struck(String fault, Strike strike) {
        active.add(strike);
    }

    @Override
    public void ended(String fault, Strike strike) {
        active.remove(strike);
        strike.disturbed()
                .forEach(machine ->
                        calmSince.put(machine.datacenter(), world.simulation().nanos()));
    }

    @Override
    public void answered(Request request, Throwable failure) {
        if (failure instanceof CoordinationException && request.level().isLocal() && isOwed(request)) {
            throw new Violation("promise 4: %s failed though its datacenter is sound: %s", request, failure);
        }
    }

    private boolean isOwed(Request request) {
        String here = request.via().datacenter();
        return request.nanos() > calmSince.getOrDefault(here, -RECOVERY_NANOS) + RECOVERY_NANOS
                && active.stream()
                        .flatMap(strike -> strike.disturbed().stream())
                        .noneMatch(machine -> machine.datacenter().equals(here))
                // It may have been cut off before it heard that a dead member of its own is made good.
                && request.routing().members().values().stream()
                        .noneMatch(member -> member.state() == Member.State.LOST
                                && member.location().datacenter().equals(here))
                && request.replications().stream()
                        .allMatch(each -> each instanceof Replication.Simple
                                || Need.factors(each).getOrDefault(here, 0) > 0);
    }
}
