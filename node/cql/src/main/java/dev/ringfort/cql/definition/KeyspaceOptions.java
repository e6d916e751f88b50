package dev.ringfort.cql.definition;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.schema.Replication;
import dev.ringfort.cql.api.CqlException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;

/**
 * The replication that a statement asks for.
 *
 * @param factors by datacenter, or under {@code replication_factor}
 */
public record KeyspaceOptions(boolean byDatacenter, SortedMap<String, Integer> factors) {
    private static final String PACKAGE = "org.apache.cassandra.locator.";
    private static final String SIMPLE = "SimpleStrategy";
    private static final String BY_DATACENTER = "NetworkTopologyStrategy";
    private static final String FACTOR = "replication_factor";
    private static final int GREATEST_FACTOR = 1000;

    /** What {@code system_schema} shows for a keyspace that each node has for itself. */
    public static final Map<String, String> LOCAL = Map.of("class", PACKAGE + "LocalStrategy");

    static KeyspaceOptions of(Map<String, String> replication) {
        String strategy = OptionValues.className("replication", replication, PACKAGE, List.of(BY_DATACENTER, SIMPLE));
        SortedMap<String, Integer> factors = new TreeMap<>();
        replication.forEach((key, value) -> {
            if (!key.equals("class")) {
                factors.put(key, factor(strategy, key, value));
            }
        });
        return new KeyspaceOptions(strategy.equals(BY_DATACENTER), factors);
    }

    /**
     * These options as a change to a keyspace. With no factor, a simple one is kept; and {@code replication_factor} does
     * not reach the datacenters that have copies already, so that it never takes any away unasked.
     */
    KeyspaceOptions after(Replication before) {
        var merged = new TreeMap<>(factors);
        switch (before) {
            case Replication.Simple(int factor) when factors.isEmpty() -> merged.put(FACTOR, factor);
            case Replication.ByDatacenter(var byName)
            when byDatacenter && (factors.isEmpty() || factors.containsKey(FACTOR)) ->
                byName.forEach(merged::putIfAbsent);
            default -> {}
        }
        return new KeyspaceOptions(byDatacenter, merged);
    }

    /** The datacenters whose factor is not the {@code replication_factor} that seemed to be asked for them. */
    List<String> leftAlone(Replication result) {
        Integer everywhere = factors.get(FACTOR);
        if (everywhere == null || !(result instanceof Replication.ByDatacenter(var byName))) {
            return List.of();
        }
        return byName.keySet().stream()
                .filter(name -> !factors.containsKey(name) && !everywhere.equals(byName.get(name)))
                .toList();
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
        int everywhere = factors.getOrDefault(FACTOR, factors.isEmpty() ? 1 : 0);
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

    /** What {@link #shown} gives, as a map in CQL: the class first, and without its package. */
    public static String literal(Map<String, String> shown) {
        Map<String, String> written = new LinkedHashMap<>();
        written.put("class", requireNonNull(shown.get("class")).substring(PACKAGE.length()));
        shown.forEach(written::putIfAbsent);
        return OptionValues.literal(written);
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
