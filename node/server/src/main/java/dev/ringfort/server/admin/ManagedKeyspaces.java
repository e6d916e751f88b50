package dev.ringfort.server.admin;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import dev.ringfort.admin.AdminApi;
import dev.ringfort.admin.KeyspaceSettings;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.definition.KeyspaceOptions;
import dev.ringfort.cql.definition.SchemaNames;
import dev.ringfort.server.http.Refusal;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a Keyspace resource may do to the schema, as pure changes that throw a {@link Refusal}. */
final class ManagedKeyspaces {
    private ManagedKeyspaces() {}

    static Keyspace find(Schema schema, String name) {
        return schema.keyspace(name)
                .orElseThrow(() -> new Refusal(HTTP_NOT_FOUND, "there is no keyspace '" + name + "'"));
    }

    static Table table(Keyspace keyspace, String name) {
        return keyspace.table(name)
                .orElseThrow(() -> new Refusal(
                        HTTP_NOT_FOUND, "keyspace '%s' has no table '%s'".formatted(keyspace.name(), name)));
    }

    static KeyspaceSettings settings(Schema schema, String name) {
        Keyspace keyspace = find(schema, name);
        return new KeyspaceSettings(factors(keyspace.replication()), keyspace.managedBy());
    }

    /** Creates or adopts the keyspace, and gives it the replication. */
    static Function<Metadata, Schema> manage(String name, KeyspaceSettings wanted) {
        String resource = requireResource(wanted.managedBy());
        requireValid(name, wanted.replication());
        var options = new KeyspaceOptions(true, new TreeMap<>(wanted.replication()));
        return metadata -> {
            Replication replication = replication(options, metadata);
            Keyspace keyspace = metadata.schema().keyspace(name).orElse(Keyspace.empty(name, replication));
            requireNoOtherManager(keyspace, resource);
            return metadata.schema().with(keyspace.withReplication(replication).withManagedBy(resource));
        };
    }

    /** Drops the keyspace, or leaves it to CQL. Only the resource that manages a keyspace may drop it. */
    static Function<Metadata, Schema> letGo(String name, String managedBy, boolean drop) {
        String resource = requireResource(managedBy);
        return metadata -> {
            Keyspace keyspace = find(metadata.schema(), name);
            requireNoOtherManager(keyspace, resource);
            if (drop && keyspace.managedBy() == null) {
                throw new Refusal(
                        HTTP_CONFLICT,
                        "keyspace '%s' is not managed by '%s', which may therefore not drop it"
                                .formatted(name, resource));
            }
            return drop ? metadata.schema().without(name) : metadata.schema().with(keyspace.withManagedBy(null));
        };
    }

    private static void requireValid(String name, Map<String, Integer> factors) {
        try {
            SchemaNames.requireKeyspaceName(name);
            factors.forEach(KeyspaceOptions::requireFactor);
        } catch (CqlException e) {
            throw new Refusal(HTTP_BAD_REQUEST, e.getMessage());
        }
    }

    private static Replication replication(KeyspaceOptions options, Metadata metadata) {
        try {
            return options.replication(metadata.datacenters());
        } catch (CqlException e) {
            throw new Refusal(HTTP_CONFLICT, e.getMessage());
        }
    }

    private static void requireNoOtherManager(Keyspace keyspace, String resource) {
        if (keyspace.managedBy() != null && !keyspace.managedBy().equals(resource)) {
            throw new Refusal(
                    HTTP_CONFLICT, "keyspace '%s' is managed by '%s'".formatted(keyspace.name(), keyspace.managedBy()));
        }
    }

    private static String requireResource(@Nullable String managedBy) {
        if (managedBy == null || managedBy.isBlank()) {
            throw new Refusal(HTTP_BAD_REQUEST, AdminApi.MANAGED_BY + " is missing");
        }
        return managedBy;
    }

    static Map<String, Integer> factors(Replication replication) {
        return switch (replication) {
            case Replication.Simple(int factor) -> Map.of("replication_factor", factor);
            case Replication.ByDatacenter(var factors) -> factors;
        };
    }
}
