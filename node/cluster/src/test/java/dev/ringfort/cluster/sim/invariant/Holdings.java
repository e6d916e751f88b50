package dev.ringfort.cluster.sim.invariant;

import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.NativeMemory;
import dev.ringfort.cluster.sim.model.Encoding;
import dev.ringfort.cluster.sim.model.RowHistory;
import dev.ringfort.cluster.sim.model.Sighting;
import dev.ringfort.cluster.sim.model.TableModel;
import dev.ringfort.cluster.sim.model.Version;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.sim.SimulatedDisk;
import dev.ringfort.core.sim.SimulatedScheduler;
import dev.ringfort.core.sim.Simulation;
import dev.ringfort.storage.store.Part;
import dev.ringfort.storage.store.Store;
import dev.ringfort.storage.store.StoreSettings;
import dev.ringfort.storage.store.TableSettings;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Who holds what. The ring is the node's own; RingTest compares it with a driver's. */
final class Holdings {
    private final World world;
    private final IdentityHashMap<Replicas, List<Machine>> machines = new IdentityHashMap<>();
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
        return machines.computeIfAbsent(
                replicas,
                _ -> world.machines(machine -> replicas.includes(machine.node().id())));
    }

    /** All that the machine's store has of the table. No coordinator takes part, so nothing is repaired by it. */
    static CompletableFuture<Map<RowHistory, Version>> readAlone(Machine machine, TableModel table) {
        Query query = everything(table);
        return machine.onLoop(loop -> machine.node().store().read(query, Part.WHOLE, loop))
                .thenApply(page -> Sighting.of(table, query, page));
    }

    /** What the machine would have of the table after a power cut at this moment. */
    Map<RowHistory, Version> readDisk(Machine machine, TableModel table) {
        var aside = new Simulation(world.random().nextLong());
        SimulatedDisk disk = machine.disk().copy(aside.random());
        disk.cutPower();
        var scheduler = new SimulatedScheduler(aside);
        Store store = Store.open(
                new StoreSettings(Machine.FOLDER.resolve("store"), Machine.STORAGE_MEMORY),
                disk,
                scheduler,
                machine.clock(),
                Map.of(table.id(), TableSettings.of(new Table(table.id(), "ks", "t"), false)));
        try {
            Query query = everything(table);
            return Sighting.of(
                    table,
                    query,
                    aside.await(store.read(
                            query, Part.WHOLE, scheduler.requestLoops().getFirst())));
        } finally {
            NativeMemory.free(store);
        }
    }

    /** As of 1970, so that no tombstone is left out for being ready to be purged. */
    private static Query everything(TableModel table) {
        return Query.everything(table.id(), new Scope.Range(TokenRange.ALL), 0);
    }
}
