package dev.ringfort.cluster.ring;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.identity.Location;
import dev.ringfort.core.data.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Evens out the nodes of each rack after some have come or gone. It moves one token at a time, and stops as soon as every
 * node is near its share, since each moved token costs a copy of its data.
 */
public final class Balance {
    private static final double TOLERANCE = 0.09;

    /** Bounds the time that it takes, since it runs within a change of the metadata. */
    private static final int MOST_TRIES = 600;

    private final List<Owner> owners;
    private final List<Integer> factors;

    /** For each factor and owner, its load over the mean of its rack, less one. */
    private final List<double[]> errors;

    private Balance(List<Owner> owners, List<Integer> factors) {
        this.factors = factors;
        this.owners = owners;
        Circle circle = Circle.overRacks(owners);
        errors = factors.stream().map(factor -> errors(circle, factor)).toList();
    }

    /** The datacenter's owners, as a rule with the tokens that they had.
     *
     * @param inUse the replication factors that keyspaces have there
     */
    public static List<Owner> of(List<Owner> all, String datacenter, List<Integer> inUse) {
        List<Owner> local = TokenAllocator.within(datacenter, all);
        if (local.size() < 2) {
            return local;
        }
        Set<Token> taken = TokenAllocator.taken(all);
        var balance = new Balance(
                local,
                Stream.concat(TokenAllocator.USUAL_FACTORS.stream(), inUse.stream())
                        .filter(factor -> factor > 0)
                        .distinct()
                        .toList());
        // After a try that gains nothing it goes on to the next token, and then to the next worst node.
        for (int tries = 0, misses = 0; tries < MOST_TRIES && balance.worst() > TOLERANCE; tries++) {
            int node = balance.worstFirst().get(misses / TokenAllocator.TOKENS % local.size());
            Balance next = balance.moving(node, tries, taken);
            boolean gains = next.cost() < balance.cost() * 0.99;
            misses = gains ? 0 : misses + 1;
            balance = gains ? next : balance;
        }
        return balance.owners;
    }

    private Balance moving(int node, int turn, Set<Token> taken) {
        List<Owner> others = new ArrayList<>(owners);
        Owner moved = others.remove(node);
        List<Token> tokens = new ArrayList<>(moved.tokens());
        tokens.remove(turn % tokens.size());
        tokens.add(TokenAllocator.claim(
                TokenAllocator.best(others, new Owner(moved.id(), moved.location(), tokens), factors), taken));
        others.add(
                node,
                new Owner(moved.id(), moved.location(), tokens.stream().sorted().toList()));
        return new Balance(others, factors);
    }

    private double worst() {
        return IntStream.range(0, owners.size())
                .mapToDouble(this::worstOf)
                .max()
                .orElseThrow();
    }

    private double worstOf(int node) {
        return errors.stream().mapToDouble(each -> Math.abs(each[node])).max().orElseThrow();
    }

    private List<Integer> worstFirst() {
        return IntStream.range(0, owners.size())
                .boxed()
                .sorted(Comparator.comparingDouble(node -> -worstOf(node)))
                .toList();
    }

    /** The fourth power, so that the worst nodes count most. */
    private double cost() {
        return errors.stream()
                .flatMapToDouble(Arrays::stream)
                .map(error -> error * error * error * error)
                .sum();
    }

    private double[] errors(Circle circle, int factor) {
        double[] loads = new double[owners.size()];
        for (int range = 0; range < circle.size(); range++) {
            for (int position : circle.replicas(range, factor)) {
                loads[circle.ownerIndex(position)] += circle.width(range);
            }
        }
        Map<Location, Double> means = IntStream.range(0, loads.length)
                .boxed()
                .collect(Collectors.groupingBy(
                        node -> owners.get(node).location(), Collectors.averagingDouble(node -> loads[node])));
        return IntStream.range(0, loads.length)
                .mapToDouble(node ->
                        loads[node] / requireNonNull(means.get(owners.get(node).location())) - 1)
                .toArray();
    }
}
