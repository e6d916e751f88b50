package dev.ringfort.cluster.sim.invariant;

import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.model.RowHistory;
import dev.ringfort.cluster.sim.model.TableModel;
import dev.ringfort.cluster.sim.model.Version;
import dev.ringfort.cluster.sim.model.Violation;
import dev.ringfort.cluster.sim.world.Observer;
import dev.ringfort.cluster.sim.world.Strike;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.port.Futures;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Promises 1 and 3 on each replica alone. It looks into every store every few seconds. What one has shown it must
 * keep, through power cuts too, and a row that it has shown deleted never comes back there, purged or not.
 */
public final class NeverForgets implements Observer {
    private static final Duration PAUSE = Duration.ofSeconds(7);

    private final World world;
    private final Holdings holdings;
    private final Map<Machine, Memory> memories = new HashMap<>();

    /** It holds for one placement, since a move takes rows away. */
    private record Memory(Epoch placement, Map<RowHistory, Long> newest) {}

    public NeverForgets(World world) {
        this.world = world;
        this.holdings = new Holdings(world);
        world.simulation().after(PAUSE, this::patrol);
    }

    @Override
    public void struck(String fault, Strike strike) {
        world.damaged().forEach(memories::remove);
    }

    private void patrol() {
        world.simulation().after(PAUSE, this::patrol);
        Metadata metadata = world.metadata();
        if (metadata.move() != null) {
            return;
        }

        for (Machine machine : world.machines(each ->
                each.isReady() && each.isUndisturbed() && !world.damaged().contains(each))) {
            Memory memory = memories.compute(
                    machine,
                    (_, earlier) -> earlier != null && earlier.placement().equals(metadata.placementEpoch())
                            ? earlier
                            : new Memory(metadata.placementEpoch(), new HashMap<>()));
            for (TableModel table : world.tables(metadata)) {
                Futures.then(
                        Holdings.readAlone(machine, table),
                        shown -> {
                            if (stillHolds(machine, memory) && !world.isTruncated(table)) {
                                IntStream.range(0, table.shape().partitions())
                                        .filter(partition -> holdings.replicas(metadata, table, partition)
                                                .contains(machine))
                                        .forEach(partition -> table.partition(partition)
                                                .forEach(row -> compare(machine, memory, row, shown.get(row))));
                            }
                        },
                        NeverForgets::rethrowViolation);
            }
        }
    }

    private boolean stillHolds(Machine machine, Memory memory) {
        return !world.damaged().contains(machine)
                && world.metadata().placementEpoch().equals(memory.placement());
    }

    private static void compare(Machine machine, Memory memory, RowHistory row, Version version) {
        long before = memory.newest().getOrDefault(row, 0L);
        if (!row.allows(version, before)) {
            throw new Violation(
                    "%s: %s shows %s on %s alone, which had %d before",
                    row.isDelete(before) ? "promise 3, deleted data is back" : "promise 1, a replica lost a write",
                    row,
                    version,
                    machine,
                    before);
        }
        memory.newest().put(row, Math.max(before, version.timestamp()));
    }

    /** The read itself may fail, if the table has just been truncated or a file damaged. */
    private static void rethrowViolation(Throwable failure) {
        if (failure instanceof Violation violation) {
            throw violation;
        }
    }
}
