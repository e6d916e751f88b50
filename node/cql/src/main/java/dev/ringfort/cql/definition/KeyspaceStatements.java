package dev.ringfort.cql.definition;

import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.SchemaChange;
import dev.ringfort.cql.api.SchemaChange.Change;
import dev.ringfort.cql.plan.Catalog;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.syntax.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CREATE, ALTER and DROP KEYSPACE. */
final class KeyspaceStatements {
    private static final String REPLICATION = "replication";
    private static final String DURABLE_WRITES = "durable_writes";

    private KeyspaceStatements() {}

    static Plan create(Definition.CreateKeyspace create) {
        String name = create.name();
        SchemaNames.requireKeyspaceName(name);
        KeyspaceOptions options = replication(create.properties());
        if (options == null) {
            throw new CqlException.Invalid(
                    "A keyspace needs replication, as in WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 3}.");
        }
        boolean durable = durableWrites(create.properties()).orElse(true);
        Edit edit = (metadata, _) -> {
            Schema schema = metadata.schema();
            if (schema.keyspace(name).isEmpty()) {
                return schema.with(Keyspace.empty(name, options.replication(metadata.datacenters()))
                        .withDurableWrites(durable));
            }
            if (create.ifNotExists()) {
                return schema;
            }
            throw new CqlException.AlreadyExists(name, "");
        };
        return new DefinitionPlan(result(Change.CREATED, name), edit, metadata -> shortOfNodes(name, metadata));
    }

    static Plan alter(Definition.AlterKeyspace alter) {
        String name = alter.name();
        Catalog.requireModifiable(name);
        KeyspaceOptions options = replication(alter.properties());
        Optional<Boolean> durable = durableWrites(alter.properties());
        Edit edit = (metadata, _) -> {
            Schema schema = metadata.schema();
            if (alter.ifExists() && schema.keyspace(name).isEmpty()) {
                return schema;
            }
            Keyspace keyspace = schema.keyspace(name).orElseThrow(() -> Catalog.noKeyspace(name));
            Keyspace next = options == null ? keyspace : replicate(keyspace, options, metadata);
            return schema.with(next.withDurableWrites(durable.orElse(keyspace.durableWrites())));
        };
        return new DefinitionPlan(
                result(Change.UPDATED, name),
                edit,
                metadata -> options == null ? List.of() : afterAltering(name, options, metadata));
    }

    static Plan drop(Definition.DropKeyspace drop) {
        String name = drop.name();
        Catalog.requireModifiable(name);
        return new DefinitionPlan(result(Change.DROPPED, name), (metadata, _) -> {
            Schema schema = metadata.schema();
            if (drop.ifExists() && schema.keyspace(name).isEmpty()) {
                return schema;
            }
            requireUnmanaged(
                    schema.keyspace(name).orElseThrow(() -> Catalog.noKeyspace(name)),
                    "Delete that resource first; with deletionPolicy Delete, that drops the keyspace.");
            return schema.without(name);
        });
    }

    private static Keyspace replicate(Keyspace keyspace, KeyspaceOptions options, Metadata metadata) {
        Replication next = options.after(keyspace.replication()).replication(metadata.datacenters());
        if (!next.equals(keyspace.replication())) {
            requireUnmanaged(keyspace, "Change the replication in that resource instead.");
        }
        return keyspace.withReplication(next);
    }

    private static void requireUnmanaged(Keyspace keyspace, String advice) {
        if (keyspace.managedBy() != null) {
            throw new CqlException.Invalid("Keyspace %s is managed by the Kubernetes resource %s. %s"
                    .formatted(keyspace.name(), keyspace.managedBy(), advice));
        }
    }

    private static @Nullable KeyspaceOptions replication(Definition.Properties properties) {
        OptionValues.requireKnown(properties, List.of(DURABLE_WRITES), List.of(REPLICATION));
        Map<String, String> given = properties.maps().get(REPLICATION);
        return given == null ? null : KeyspaceOptions.of(given);
    }

    private static Optional<Boolean> durableWrites(Definition.Properties properties) {
        return Optional.ofNullable(properties.values().get(DURABLE_WRITES))
                .map(value -> Boolean.parseBoolean(OptionValues.bool(DURABLE_WRITES, value)));
    }

    private static List<String> afterAltering(String name, KeyspaceOptions options, Metadata metadata) {
        Stream<String> leftAlone = metadata.schema().keyspace(name).stream()
                .flatMap(keyspace -> options.leftAlone(keyspace.replication()).stream())
                .map(
                        "The factor in %s is as it was: replication_factor reaches only datacenters without copies. Name the datacenter to change it."
                                ::formatted);
        return Stream.concat(leftAlone, shortOfNodes(name, metadata).stream()).toList();
    }

    private static List<String> shortOfNodes(String name, Metadata metadata) {
        List<String> warnings = new ArrayList<>();
        List<Member> members = metadata.readMembers();
        metadata.schema().keyspace(name).map(Keyspace::replication).ifPresent(replication -> {
            switch (replication) {
                case Replication.Simple(int factor) -> compare(factor, members.size(), "the cluster", warnings);
                case Replication.ByDatacenter(var factors) ->
                    factors.forEach((datacenter, factor) -> compare(
                            factor,
                            members.stream()
                                    .filter(member ->
                                            member.location().datacenter().equals(datacenter))
                                    .count(),
                            datacenter,
                            warnings));
            }
        });
        return warnings;
    }

    private static void compare(int factor, long nodes, String where, List<String> warnings) {
        if (factor > nodes) {
            warnings.add(
                    "The replication factor %d is more than the number of nodes in %s, %d. Until nodes join, a consistency level that needs more is unavailable."
                            .formatted(factor, where, nodes));
        }
    }

    private static Result result(Change change, String name) {
        return new Result.SchemaChanged(new SchemaChange(change, SchemaChange.Target.KEYSPACE, name, null));
    }
}
