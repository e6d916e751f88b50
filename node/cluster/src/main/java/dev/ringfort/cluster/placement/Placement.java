package dev.ringfort.cluster.placement;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.Move;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.TableId;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One version of the metadata together with the routing that follows from it. Immutable. */
public final class Placement {
    /** A keyspace's replication before and after the current move. */
    private record Setting(Replication former, Replication target) {}

    private final Metadata metadata;
    private final Map<Setting, ReplicaMap> bySetting = new HashMap<>();
    private final Map<TableId, ReplicaMap> byTable = new LinkedHashMap<>();

    /** Reuses what still holds of {@code previous}, so that a change of schema does not walk the ring again. */
    public Placement(Metadata metadata, HostId self, Location here, @Nullable Placement previous) {
        this.metadata = metadata;
        var rings = new Rings(metadata, self, here);
        Map<Setting, ReplicaMap> known =
                previous != null && previous.metadata.placementEpoch().equals(metadata.placementEpoch())
                        ? previous.bySetting
                        : Map.of();
        Map<String, Replication> former =
                metadata.move() == null ? Map.of() : metadata.move().formerReplication();
        for (Keyspace keyspace : metadata.schema().keyspaces().values()) {
            ReplicaMap map = bySetting.computeIfAbsent(
                    new Setting(former.getOrDefault(keyspace.name(), keyspace.replication()), keyspace.replication()),
                    each -> known.containsKey(each) ? known.get(each) : rings.map(each.former(), each.target()));
            keyspace.tables().values().forEach(table -> byTable.put(table.id(), map));
        }
    }

    public Metadata metadata() {
        return metadata;
    }

    /** Null if there is no such table. */
    public @Nullable ReplicaMap of(TableId table) {
        return byTable.get(table);
    }

    /** The nodes that the current move needs. */
    public List<HostId> movingReplicas() {
        return ofMovingRanges(Replicas::writers);
    }

    /** The nodes that gain a range by the current move. */
    public List<HostId> newcomers() {
        return ofMovingRanges(Replicas::newcomers);
    }

    /** The names of those that have a table, and a range of the kind. */
    public List<String> keyspacesWith(Predicate<Replicas> kind) {
        return metadata.schema().keyspaces().values().stream()
                .filter(keyspace -> keyspace.tables().values().stream()
                        .limit(1)
                        .anyMatch(table ->
                                requireNonNull(of(table.id())).ranges().stream().anyMatch(kind)))
                .map(Keyspace::name)
                .toList();
    }

    /**
     * What a node must drop before it goes from the earlier placement to this one: the ranges that it is to be filled
     * with, if it may have lost them in a version that it never saw. It has missed their writes and deletes since.
     */
    public Map<TableId, TokenSet> regainedSince(Placement earlier, HostId node) {
        Map<TableId, TokenSet> regained = new LinkedHashMap<>();
        if (metadata.move() != null
                && metadata.move().phase() == Move.Phase.FILLING
                && earlier.metadata.epoch().next().isBefore(metadata.placementEpoch())) {
            earlier.byTable.forEach((table, old) -> {
                List<TokenRange> gained = Optional.ofNullable(of(table)).stream()
                        .flatMap(map -> map.moving().stream())
                        .filter(replicas -> replicas.isNewTo(node))
                        .map(Replicas::range)
                        .toList();
                regained.put(table, new TokenSet(gained).within(old.heldBy(node)));
            });
        }
        regained.values().removeIf(TokenSet::isEmpty);
        return regained;
    }

    public Map<TableId, ReplicaMap> tables() {
        return Collections.unmodifiableMap(byTable);
    }

    private List<HostId> ofMovingRanges(Function<Replicas, List<Owner>> chosen) {
        return byTable.values().stream()
                .distinct()
                .flatMap(map -> map.moving().stream())
                .flatMap(replicas -> chosen.apply(replicas).stream())
                .map(Owner::id)
                .distinct()
                .toList();
    }
}
