package dev.ringfort.cluster.sim.world;

import dev.ringfort.core.schema.Replication;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/**
 * The datacenters of a run.
 *
 * @param nodes how many each has at least; it changes when a datacenter comes or goes
 * @param moves whether administrators change the ring and the replication
 * @param simple whether the keyspace uses SimpleStrategy
 * @param leastCopies no replication of the run has fewer replicas in all
 */
public record Layout(SortedMap<String, Integer> nodes, boolean moves, boolean simple, int leastCopies) {
    public static final String FIRST = "east";

    private static final List<String> NAMES = List.of(FIRST, "west", "north");

    public static Layout choose(RandomGenerator random) {
        int datacenters = List.of(1, 1, 2, 2, 3).get(random.nextInt(5));
        SortedMap<String, Integer> nodes = new TreeMap<>();
        nodes.put(FIRST, datacenters == 1 ? random.nextInt(3, 6) : random.nextInt(2, 4));
        NAMES.subList(1, datacenters).forEach(name -> nodes.put(name, random.nextInt(1, datacenters == 2 ? 4 : 3)));
        return new Layout(
                nodes, random.nextBoolean(), datacenters == 1 && random.nextBoolean(), random.nextInt(5) == 0 ? 1 : 2);
    }

    /** Mostly as many as there can be, up to three in a datacenter; now and then fewer, or none. Runs that allow one copy go between one and three. */
    public Replication anyReplication(RandomGenerator random) {
        SortedMap<String, Integer> factors = new TreeMap<>();
        nodes.forEach((name, count) ->
                factors.put(name, random.nextInt(3) > 0 ? Math.min(count, 3) : random.nextInt(count + 1)));
        if (leastCopies == 1 && random.nextInt(3) > 0) {
            factors.clear();
            factors.put(FIRST, random.nextBoolean() ? 1 : Math.min(3, nodes.get(FIRST)));
        }
        Replication replication =
                simple ? new Replication.Simple(factors.get(FIRST)) : new Replication.ByDatacenter(factors);
        return replication.total() >= leastCopies ? replication : anyReplication(random);
    }
}
