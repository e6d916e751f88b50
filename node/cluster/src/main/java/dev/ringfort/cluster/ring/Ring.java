package dev.ringfort.cluster.ring;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Replication;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Which nodes hold which tokens' data, exactly as Cassandra and its drivers compute it. Immutable. */
public final class Ring {
    private final Circle whole;
    private final SortedMap<String, Circle> datacenters = new TreeMap<>();
    private final Map<HostId, Double> shares = new HashMap<>();

    private Ring(List<Owner> owners) {
        whole = Circle.ignoringRacks(owners);
        owners.stream()
                .collect(Collectors.groupingBy(owner -> owner.location().datacenter()))
                .forEach((name, local) -> datacenters.put(name, Circle.overRacks(local)));
        for (Circle circle : datacenters.values()) {
            for (int position = 0; position < circle.size(); position++) {
                shares.merge(circle.owner(position).id(), circle.width(position), Double::sum);
            }
        }
    }

    /** An owner without tokens takes no part. No token may occur twice. */
    public static Ring of(List<Owner> owners) {
        var ring = new Ring(
                owners.stream().filter(owner -> !owner.tokens().isEmpty()).toList());
        List<Token> tokens = ring.tokens();
        for (int i = 1; i < tokens.size(); i++) {
            if (tokens.get(i).equals(tokens.get(i - 1))) {
                throw new IllegalArgumentException("the token " + tokens.get(i) + " is on the ring twice");
            }
        }
        return ring;
    }

    /** Every datacenter's tokens, sorted. */
    public List<Token> tokens() {
        return whole.tokens();
    }

    /** The replicas of the range that holds the token, in ring order; fewer than asked for if there are too few nodes. */
    public List<Owner> replicas(Token token, Replication replication) {
        // Unsigned distance from the token is ring order, across the wrap and across datacenters.
        SortedMap<Long, Owner> byDistance = new TreeMap<>(Long::compareUnsigned);
        switch (replication) {
            case Replication.Simple(int factor) -> collect(whole, token, factor, byDistance);
            case Replication.ByDatacenter spread ->
                datacenters.forEach((name, circle) -> collect(circle, token, spread.factorIn(name), byDistance));
        }
        return List.copyOf(byDistance.values());
    }

    /** The part of its datacenter's ring, from 0 to 1, for which the node is the first replica. */
    public double share(HostId owner) {
        return shares.getOrDefault(owner, 0.0);
    }

    private static void collect(Circle circle, Token token, int factor, Map<Long, Owner> byDistance) {
        for (int position : circle.replicas(circle.positionOf(token), factor)) {
            byDistance.put(circle.tokens().get(position).value() - token.value(), circle.owner(position));
        }
    }
}
