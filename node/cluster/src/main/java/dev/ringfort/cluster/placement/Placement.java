package dev.ringfort.cluster.placement;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.Move;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.view.Projection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    private final Map<TableId, TableId> journals = new HashMap<>();
    private final Map<TableId, List<Projection>> viewsByBase = new LinkedHashMap<>();

    /** Reuses what still holds of {@code previous}, so that a change of schema does not walk the ring again. */
    public Placement(Metadata metadata, HostId self, Location here, @Nullable Placement previous) {
        this.metadata = metadata;
        var rings = new Rings(metadata, self, here);
        Map<Setting, ReplicaMap> known = previous != null && isOfSameStepAs(previous) ? previous.bySetting : Map.of();
        Map<String, Replication> former =
                metadata.move() == null ? Map.of() : metadata.move().formerReplication();
        for (Keyspace keyspace : metadata.schema().keyspaces().values()) {
            ReplicaMap map = bySetting.computeIfAbsent(
                    new Setting(former.getOrDefault(keyspace.name(), keyspace.replication()), keyspace.replication()),
                    each -> known.containsKey(each) ? known.get(each) : rings.map(each.former(), each.target()));
            for (Table table : keyspace.stored()) {
                byTable.put(table.id(), map);
                journals.put(table.id(), requireNonNull(keyspace.journal()));
                if (table.view() != null) {
                    Table base = keyspace.table(table.view().base()).orElseThrow();
                    viewsByBase
                            .computeIfAbsent(base.id(), _ -> new ArrayList<>())
                            .add(new Projection(base, table));
                }
            }
        }
    }

    public Metadata metadata() {
        return metadata;
    }

    /** Whether the two differ only in what moves no data, such as the tables that there are. */
    public boolean isOfSameStepAs(Placement other) {
        return metadata.placementEpoch().equals(other.metadata.placementEpoch());
    }

    /** Null if there is no such table. */
    public @Nullable ReplicaMap of(TableId table) {
        return byTable.get(table);
    }

    /** Of a table that exists. It has the same replicas. */
    public TableId journalOf(TableId table) {
        return requireNonNull(journals.get(table));
    }

    public boolean hasViews() {
        return !viewsByBase.isEmpty();
    }

    public List<Projection> views() {
        return viewsByBase.values().stream().flatMap(List::stream).toList();
    }

    public List<Projection> viewsOf(TableId base) {
        return viewsByBase.getOrDefault(base, List.of());
    }

    /** See {@link Projection#requireRoomFor}. */
    public void requireRoomInViews(Update update) {
        viewsOf(update.table()).forEach(view -> view.requireRoomFor(update.data()));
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

    /** Nothing if there is no such table. */
    public TokenSet heldBy(TableId table, HostId node) {
        ReplicaMap map = of(table);
        return map == null ? TokenSet.NONE : map.heldBy(node);
    }

    /** The tokens of the table that the node is still to be filled with. */
    public TokenSet toFill(TableId table, HostId node) {
        ReplicaMap map = of(table);
        if (map == null || metadata.move() == null || metadata.move().phase() != Move.Phase.FILLING) {
            return TokenSet.NONE;
        }
        return new TokenSet(map.moving().stream()
                .filter(replicas -> replicas.isNewTo(node))
                .map(Replicas::range)
                .toList());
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
