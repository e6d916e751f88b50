package dev.ringfort.cluster.sim.invariant;

import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.model.Encoding;
import dev.ringfort.cluster.sim.model.RowHistory;
import dev.ringfort.cluster.sim.model.Sighting;
import dev.ringfort.cluster.sim.model.TableModel;
import dev.ringfort.cluster.sim.model.Version;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.storage.store.Part;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Who holds what. The ring is the node's own; RingTest compares it with a driver's. */
final class Holdings {
    private final World world;
    private Placement placement;

    Holdings(World world) {
        this.world = world;
    }

    List<Machine> replicas(Metadata metadata, TableModel table, int partition) {
        if (placement == null || !placement.metadata().epoch().equals(metadata.epoch())) {
            Member anyone = metadata.members().firstEntry().getValue();
            placement = new Placement(metadata, anyone.id(), anyone.location(), placement);
        }
        Replicas replicas = placement.of(table.id()).at(Encoding.key(partition).token());
        return world.machines(machine -> replicas.includes(machine.node().id()));
    }

    /** All that the machine's store has of the table. No coordinator takes part, so nothing is repaired by it. */
    static CompletableFuture<Map<RowHistory, Version>> readAlone(Machine machine, TableModel table) {
        Query query = Query.everything(table.id(), new Scope.Range(TokenRange.ALL), 0);
        return machine.onLoop(loop -> machine.node().store().read(query, Part.WHOLE, loop))
                .thenApply(page -> Sighting.of(table, query, page));
    }
}
