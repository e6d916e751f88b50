package dev.ringfort.cluster.sim.invariant;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.model.Change;
import dev.ringfort.cluster.sim.model.RowHistory;
import dev.ringfort.cluster.sim.model.TableModel;
import dev.ringfort.cluster.sim.model.Version;
import dev.ringfort.cluster.sim.model.Witness;
import dev.ringfort.cluster.sim.world.Observer;
import dev.ringfort.cluster.sim.world.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Promises 3 and 6 once the faults are over. With no command and no read through a coordinator, all replicas of a row
 * come to show the same, and that contradicts no answer that any client was given, at whatever level.
 */
public final class Convergence implements Observer {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration PAUSE = Duration.ofSeconds(4);

    private final World world;
    private final Holdings holdings;
    private final List<Change> loggedBatches = new ArrayList<>();

    public Convergence(World world) {
        this.world = world;
        this.holdings = new Holdings(world);
    }

    @Override
    public void sent(Change change, boolean logged) {
        if (logged) {
            loggedBatches.add(change);
        }
    }

    public void await() {
        world.await(PATIENCE, PAUSE, this::unsettled);
        readEverythingAtAll();
        world.await(PATIENCE, PAUSE, this::divergence);
    }

    /** Replicas get what they missed through read repair alone. */
    private void readEverythingAtAll() {
        world.cluster().settle();
        world.simulation().runFor(Duration.ofSeconds(45));
        world.tables(world.metadata())
                .forEach(table -> world.machines()
                        .getFirst()
                        .readAll(
                                new dev.ringfort.cluster.sim.Registers(table.id()).all(),
                                dev.ringfort.cluster.coordination.Consistency.ALL));
    }

    private Optional<String> unsettled() {
        Metadata newest = world.metadata();
        if (newest.move() != null) {
            return Optional.of("a move has not finished: " + newest.move());
        }
        return world.machines().stream()
                .filter(machine -> !machine.isReady()
                        || !machine.cluster().metadata().epoch().equals(newest.epoch()))
                .map(machine -> machine + " is not ready, or lacks the newest metadata")
                .findFirst()
                .or(() -> world.unanswered().stream()
                        .map(request -> request + " has no answer")
                        .findFirst());
    }

    private Optional<String> divergence() {
        Optional<String> unsettled = unsettled();
        if (unsettled.isPresent()) {
            return unsettled;
        }
        Metadata metadata = world.metadata();
        Map<RowHistory, Map<Machine, Version>> copies = copies(metadata);
        return copies.entrySet().stream()
                .flatMap(row -> faultOf(row.getKey(), row.getValue()).stream())
                .findFirst()
                .or(() -> loggedBatches.stream()
                        .flatMap(batch -> missingPart(batch, copies).stream())
                        .findFirst())
                .or(this::leftovers);
    }

    private Map<RowHistory, Map<Machine, Version>> copies(Metadata metadata) {

        Map<RowHistory, Map<Machine, Version>> copies = new LinkedHashMap<>();
        for (TableModel table : world.tables(metadata)) {
            Map<Machine, Map<RowHistory, Version>> shown = new HashMap<>();
            world.machines()
                    .forEach(machine ->
                            shown.put(machine, world.simulation().await(Holdings.readAlone(machine, table))));
            for (int partition = 0; partition < table.shape().partitions(); partition++) {
                for (Machine replica : holdings.replicas(metadata, table, partition)) {
                    table.partition(partition)
                            .forEach(row -> copies.computeIfAbsent(row, _ -> new LinkedHashMap<>())
                                    .put(replica, shown.get(replica).get(row).visible()));
                }
            }
        }
        return copies;
    }

    private Optional<String> faultOf(RowHistory row, Map<Machine, Version> copies) {
        if (copies.values().stream().distinct().count() > 1) {
            return Optional.of("promise 6, replicas differ: %s is %s".formatted(row, copies));
        }
        Version version = copies.values().iterator().next();
        return row.contradicted(version, this::binds)
                .map(witness -> "%s: every replica of %s has %s, after %s"
                        .formatted(
                                row.isDelete(witness.timestamp())
                                        ? "promise 3, deleted data is back"
                                        : "promise 2, a write is lost",
                                row,
                                version,
                                witness));
    }

    private boolean binds(Witness witness) {
        return world.model().survives(witness.timestamp(), witness.copies());
    }

    private Optional<String> missingPart(Change batch, Map<RowHistory, Map<Machine, Version>> copies) {
        if (!batch.wasSeen() || !world.model().survives(batch.timestamp(), 1)) {
            return Optional.empty();
        }
        return batch.edits().stream()
                .flatMap(edit -> edit.rows().stream())
                .filter(row -> copies.getOrDefault(row, Map.of()).values().stream()
                        .anyMatch(version -> !row.allows(version, batch.timestamp())))
                .map(row -> "the logged batch %s is applied in part: %s is %s".formatted(batch, row, copies.get(row)))
                .findFirst();
    }

    private Optional<String> leftovers() {
        return world.model().tables().stream()
                .filter(world::isTruncated)
                .flatMap(table ->
                        world
                                .machines(machine -> machine.node()
                                        .store()
                                        .figures(table.id())
                                        .isPresent())
                                .stream()
                                .map(machine -> "%s still has the truncated %s".formatted(machine, table)))
                .findFirst();
    }
}
