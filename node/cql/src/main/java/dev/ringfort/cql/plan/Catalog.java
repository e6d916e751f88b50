package dev.ringfort.cql.plan;

import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.layout.Layout;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;

/**
 * Every table that a statement can name.
 *
 * @param system the system tables, by keyspace and name
 */
public record Catalog(Schema schema, SortedMap<String, SortedMap<String, Target>> system) {
    /** Cassandra's own keyspaces. Those that Ringfort does not have are kept free. */
    private static final Set<String> RESERVED = Set.of(
            "system",
            "system_auth",
            "system_distributed",
            "system_schema",
            "system_traces",
            "system_views",
            "system_virtual_schema");

    public static boolean isReserved(String keyspace) {
        return RESERVED.contains(keyspace.toLowerCase(Locale.ROOT));
    }

    public static void requireModifiable(String keyspace) {
        if (isReserved(keyspace)) {
            throw new CqlException.Unauthorized(
                    "The keyspace " + keyspace + " belongs to the database, and cannot be changed.");
        }
    }

    public static Table requireNoView(Table table) {
        if (table.view() != null) {
            throw new CqlException.Invalid(
                    "%s is a materialized view, which follows the table %s. It takes only SELECT, ALTER MATERIALIZED VIEW and DROP MATERIALIZED VIEW."
                            .formatted(table.qualifiedName(), table.view().base()));
        }
        return table;
    }

    public static CqlException noView(String keyspace, String view) {
        return new CqlException.Invalid("Materialized view " + keyspace + "." + view + " does not exist.");
    }

    public static CqlException noKeyspace(String keyspace) {
        return new CqlException.Invalid("Keyspace " + keyspace + " does not exist.");
    }

    public static CqlException noTable(String keyspace, String table) {
        return new CqlException.Invalid("Table " + keyspace + "." + table + " does not exist.");
    }

    public static CqlException noIndex(String keyspace, String index) {
        return new CqlException.Invalid("Index " + keyspace + "." + index + " does not exist.");
    }

    public static CqlException noType(String keyspace, String type) {
        return new CqlException.Invalid("Type " + keyspace + "." + type + " does not exist.");
    }

    public void requireKeyspace(String keyspace) {
        if (!system.containsKey(keyspace) && schema.keyspace(keyspace).isEmpty()) {
            throw noKeyspace(keyspace);
        }
    }

    Target table(String keyspace, String name) {
        requireKeyspace(keyspace);
        return Optional.ofNullable(system.get(keyspace))
                .map(tables -> tables.get(name))
                .or(() -> schema.keyspace(keyspace)
                        .flatMap(found -> found.table(name))
                        .map(table -> new Target(new Layout(table), null)))
                .orElseThrow(() -> noTable(keyspace, name));
    }
}
