package dev.ringfort.cql.definition;

import dev.ringfort.core.schema.Replication;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.syntax.Definition;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;

/**
 * The options of a CREATE KEYSPACE.
 *
 * @param factors by datacenter, or under {@code replication_factor}
 */
public record KeyspaceOptions(boolean byDatacenter, SortedMap<String, Integer> factors, boolean durableWrites) {
    private static final String PACKAGE = "org.apache.cassandra.locator.";
    private static final String SIMPLE = "SimpleStrategy";
    private static final String BY_DATACENTER = "NetworkTopologyStrategy";
    private static final String FACTOR = "replication_factor";
    private static final int GREATEST_FACTOR = 1000;

    /** What {@code system_schema} shows for a keyspace that each node has for itself. */
    public static final Map<String, String> LOCAL = Map.of("class", PACKAGE + "LocalStrategy");

    static KeyspaceOptions of(Definition.Properties properties) {
        OptionValues.requireKnown(properties, List.of("durable_writes"), List.of("replication"));
        SortedMap<String, String> replication = properties.maps().get("replication");
        if (replication == null) {
            throw new CqlException.Invalid(
                    "A keyspace needs replication, as in WITH replication = {'class': '%s', '%s': 3}."
                            .formatted(BY_DATACENTER, FACTOR));
        }
        String strategy = OptionValues.className("replication", replication, PACKAGE, List.of(BY_DATACENTER, SIMPLE));
        SortedMap<String, Integer> factors = new TreeMap<>();
        replication.forEach((key, value) -> {
            if (!key.equals("class")) {
                factors.put(key, factor(strategy, key, value));
            }
        });
        if (factors.isEmpty()) {
            factors.put(FACTOR, 1);
        }
        String durable =
                OptionValues.bool("durable_writes", properties.values().getOrDefault("durable_writes", "true"));
        return new KeyspaceOptions(strategy.equals(BY_DATACENTER), factors, Boolean.parseBoolean(durable));
    }

    /** Throws a {@link CqlException} unless a datacenter may have so many copies. */
    public static void requireFactor(String datacenter, int copies) {
        factor(BY_DATACENTER, datacenter, Integer.toString(copies));
    }

    private static int factor(String strategy, String key, String value) {
        if (strategy.equals(SIMPLE) && !key.equals(FACTOR)) {
            throw new CqlException.Config("%s takes only '%s', not '%s'. To name datacenters, use %s."
                    .formatted(SIMPLE, FACTOR, key, BY_DATACENTER));
        }
        if (value.contains("/")) {
            throw new CqlException.Config("Ringfort does not support transient replication ('" + value + "').");
        }
        return OptionValues.subOption("The replication factor '" + key + "'", value, 0, GREATEST_FACTOR);
    }

    /** With {@code replication_factor} given to every datacenter that is not named, and those with no copies left out. */
    public Replication replication(SortedSet<String> datacenters) {
        int everywhere = factors.getOrDefault(FACTOR, 0);
        Replication replication = new Replication.Simple(everywhere);
        if (byDatacenter) {
            for (String name : factors.keySet()) {
                if (!name.equals(FACTOR) && !datacenters.contains(name)) {
                    throw new CqlException.Config("There is no datacenter '%s'. The cluster has %s."
                            .formatted(name, String.join(", ", datacenters)));
                }
            }
            SortedMap<String, Integer> expanded = new TreeMap<>();
            datacenters.forEach(name -> expanded.put(name, factors.getOrDefault(name, everywhere)));
            expanded.values().removeIf(factor -> factor == 0);
            replication = new Replication.ByDatacenter(expanded);
        }
        if (replication.total() == 0) {
            throw new CqlException.Config("The replication keeps no copy of the data. Give a factor of 1 or more.");
        }
        return replication;
    }

    /** As {@code system_schema} shows it, with the class names that drivers know. */
    public static Map<String, String> shown(Replication replication) {
        Map<String, String> shown = new TreeMap<>();
        switch (replication) {
            case Replication.Simple(int factor) -> {
                shown.put(FACTOR, Integer.toString(factor));
                shown.put("class", PACKAGE + SIMPLE);
            }
            case Replication.ByDatacenter(var byName) -> {
                byName.forEach((name, factor) -> shown.put(name, factor.toString()));
                shown.put("class", PACKAGE + BY_DATACENTER);
            }
        }
        return shown;
    }
}
