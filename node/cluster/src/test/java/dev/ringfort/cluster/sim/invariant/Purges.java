package dev.ringfort.cluster.sim.invariant;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.model.RowHistory;
import dev.ringfort.cluster.sim.model.TableModel;
import dev.ringfort.cluster.sim.model.Version;
import dev.ringfort.cluster.sim.world.World;
import java.util.List;
import java.util.Map;

/** Tells whether a run put purging to the test at all. */
public record Purges(World world) {
    /** The rows that were deleted for certain, and of which the replica's disk has neither a write nor a tombstone. */
    public long countOn(Machine replica) {
        Metadata metadata = world.metadata();
        var holdings = new Holdings(world);
        long purged = 0;
        for (TableModel table : world.tables(metadata)) {
            Map<RowHistory, Version> shown = holdings.readDisk(replica, table);
            for (int partition = 0; partition < table.shape().partitions(); partition++) {
                List<Machine> replicas = holdings.replicas(metadata, table, partition);
                if (replicas.size() > 1 && replicas.contains(replica)) {
                    purged += table.partition(partition).stream()
                            .filter(row -> shown.get(row).equals(Version.NOTHING) && row.wasHeldBySeveral())
                            .count();
                }
            }
        }
        return purged;
    }
}
