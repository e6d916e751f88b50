package dev.ringfort.cluster.sim.invariant;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.model.Change;
import dev.ringfort.cluster.sim.model.Need;
import dev.ringfort.cluster.sim.model.RowHistory;
import dev.ringfort.cluster.sim.model.TableModel;
import dev.ringfort.cluster.sim.model.Version;
import dev.ringfort.cluster.sim.model.Witness;
import dev.ringfort.cluster.sim.world.Observer;
import dev.ringfort.cluster.sim.world.Request;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.schema.Replication;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Promises 3 and 6 once the faults are over. With no command and no read through a coordinator, all replicas of a row
 * come to show the same, and that contradicts no answer that any client was given, at whatever level.
 */
public final class Agreement implements Observer {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration PAUSE = Duration.ofSeconds(4);

    private final World world;
    private final Holdings holdings;
    /** With the replicas that are certain to get each part: one, or at ANY none but a hint. */
    private final Map<Change, Integer> loggedBatches = new LinkedHashMap<>();

    /** The moment at which all replicas last agreed. */
    private long agreed;

    public Agreement(World world) {
        this.world = world;
        this.holdings = new Holdings(world);
    }

    @Override
    public void sent(Request request, Change change, boolean logged) {
        if (logged) {
            loggedBatches.put(change, request.level().consistency() == Consistency.ANY ? 0 : 1);
        }
    }

    public void await() {
        world.await(PATIENCE, PAUSE, this::unsettled);

        world.await(PATIENCE, PAUSE, this::divergence);
        agreed = world.model().moment();
    }

    /**
     * After all datacenters but one are lost. While a replica is down the others compare themselves only every ten
     * minutes, and a logged batch may have gone with its keepers.
     */
    public void awaitAmongSurvivors() {
        loggedBatches.clear();
        world.simulation().runFor(Duration.ofSeconds(12));
        world.await(PATIENCE.plusMinutes(10), PAUSE.multipliedBy(5), this::divergence);
    }

    private Optional<String> unsettled() {
        Metadata newest = world.metadata();
        if (newest.move() != null) {
            return Optional.of("a move has not finished: " + newest.move());
        }
        if (newest.members().values().stream().anyMatch(member -> member.state() == Member.State.LEAVING)) {
            return Optional.of("a member has not finished leaving");
        }
        return world.survivors().stream()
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
                .or(() -> loggedBatches.keySet().stream()
                        .flatMap(batch -> missingPart(batch, copies).stream())
                        .findFirst())
                .or(this::leftovers);
    }

    private Map<RowHistory, Map<Machine, Version>> copies(Metadata metadata) {

        Map<RowHistory, Map<Machine, Version>> copies = new LinkedHashMap<>();
        for (TableModel table : world.tables(metadata)) {
            Map<Machine, Map<RowHistory, Version>> shown = new HashMap<>();
            world.survivors()
                    .forEach(machine ->
                            shown.put(machine, world.simulation().await(Holdings.readAlone(machine, table))));
            for (int partition = 0; partition < table.shape().partitions(); partition++) {
                for (Machine replica : holdings.replicas(metadata, table, partition).stream()
                        .filter(shown::containsKey)
                        .toList()) {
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
        return world.model().survives(witness.timestamp(), witness.copies())
                && (world.lost().isEmpty() || witness.moment() < agreed || reachesSurvivors(witness));
    }

    private boolean reachesSurvivors(Witness witness) {
        Replication replication = World.replicationIn(world.metadata());
        String datacenter = world.survivors().getFirst().datacenter();
        Need survivors =
                Need.within(Map.of(datacenter, Need.factors(replication).getOrDefault(datacenter, 0)));
        return survivors.overlaps(witness.level().need(replication), replication);
    }

    private Optional<String> missingPart(Change batch, Map<RowHistory, Map<Machine, Version>> copies) {
        if (!batch.wasSeen() || !world.model().survives(batch.timestamp(), loggedBatches.get(batch))) {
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
                .flatMap(table -> world.survivors().stream()
                        .filter(machine ->
                                machine.node().store().figures(table.id()).isPresent())
                        .map(machine -> "%s still has the truncated %s".formatted(machine, table)))
                .findFirst();
    }
}
