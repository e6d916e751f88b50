package dev.ringfort.cluster.sim.invariant;

import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.model.Change;
import dev.ringfort.cluster.sim.model.Edit;
import dev.ringfort.cluster.sim.model.Need;
import dev.ringfort.cluster.sim.model.RowHistory;
import dev.ringfort.cluster.sim.model.Version;
import dev.ringfort.cluster.sim.model.Violation;
import dev.ringfort.cluster.sim.world.Observer;
import dev.ringfort.cluster.sim.world.Request;
import dev.ringfort.cluster.sim.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Promise 1. For a sample of writes, at the moment of the acknowledgement, it copies every disk, cuts the copies' power
 * and opens them. Enough of them must hold the write.
 */
public final class OnDisks implements Observer {
    private static final int ONE_IN = 50;

    private final World world;
    private final Holdings holdings;

    public OnDisks(World world) {
        this.world = world;
        this.holdings = new Holdings(world);
    }

    @Override
    public void acknowledged(Request request, Change change) {
        Edit edit = change.edits().getLast();
        if (world.random().nextInt(ONE_IN) > 0 || !standsStill(request) || world.isTruncated(edit.table())) {
            return;
        }
        List<Machine> holders = new ArrayList<>();
        Need need = request.level().need(World.replicationIn(request.routing()));
        for (Machine replica : holdings.replicas(request.routing(), edit.table(), edit.partition())) {
            if (holds(replica, edit, change.timestamp())) {
                holders.add(replica);
            }
        }
        if (!need.isMetBy(holders.stream().map(Machine::datacenter).toList())) {
            throw new Violation(
                    "promise 1: %s was acknowledged at %s, but is on the disks of %s alone",
                    change, request.level(), holders);
        }
    }

    /** A move, or the healing of damage, may rightly take a write off the disk that acknowledged it. */
    private boolean standsStill(Request request) {
        return request.routing().move() == null
                && request.routing().placementEpoch().equals(world.metadata().placementEpoch())
                && world.damaged().isEmpty();
    }

    private boolean holds(Machine replica, Edit edit, long timestamp) {
        Map<RowHistory, Version> shown = holdings.readDisk(replica, edit.table());
        return edit.rows().stream().allMatch(row -> row.allows(shown.get(row), timestamp));
    }
}
