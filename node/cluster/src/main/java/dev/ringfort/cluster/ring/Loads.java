package dev.ringfort.cluster.ring;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How far each node of a datacenter is from its fair load at one replication factor, and what one more token of the
 * newcomer would change. The newcomer is the last owner, and is on the circle already. For one thread.
 */
final class Loads {
    /** A change in the sum of squared relative errors, by the fraction of a range that the new token cuts off. */
    record Cost(double constant, double linear, double square) {
        static final Cost NONE = new Cost(0, 0, 0);

        Cost plus(Cost other) {
            return new Cost(constant + other.constant, linear + other.linear, square + other.square);
        }

        double at(double fraction) {
            return constant + fraction * (linear + fraction * square);
        }

        double cheapestFraction() {
            return square > 0 ? -linear / (2 * square) : 0.5;
        }
    }

    private final Circle circle;
    private final int newcomer;
    private final double[] fairLoad;
    private final double[] excess;
    /** For each range, the position of the replica that gives way if the newcomer comes before it. */
    private final int[] displaced;

    /** @param tokensLeft over how many more tokens the newcomer should gain what it lacks */
    Loads(Circle circle, List<Owner> owners, int factor, int tokensLeft) {
        this.circle = circle;
        newcomer = owners.size() - 1;
        fairLoad = new double[owners.size()];
        excess = new double[owners.size()];
        displaced = new int[circle.size()];
        Owner arriving = owners.getLast();
        int rack = circle.rack(circle.positionOf(arriving.tokens().getFirst()));
        for (int range = 0; range < circle.size(); range++) {
            int[] replicas = circle.replicas(range, factor);
            for (int position : replicas) {
                excess[circle.ownerIndex(position)] += circle.width(range);
            }
            displaced[range] = givingWay(replicas, rack);
        }
        // With a copy in every rack, only nodes of the same rack can trade load.
        boolean byRack = factor >= circle.rackCount();
        IntStream.range(0, owners.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        index -> byRack ? owners.get(index).location() : arriving.location()))
                .values()
                .forEach(peers -> subtractFairLoad(peers, tokensLeft));
    }

    Cost ofTokenIn(int range) {
        double[] before = excess.clone();
        double constant = 0;
        for (int earlier = circle.before(range);
                earlier != range && distance(earlier, range) <= distance(earlier, displaced[earlier]);
                earlier = circle.before(earlier)) {
            constant += ofTaking(earlier, before).at(1);
            before[circle.ownerIndex(displaced[earlier])] -= circle.width(earlier);
            before[newcomer] += circle.width(earlier);
        }
        return ofTaking(range, before).plus(new Cost(constant, 0, 0));
    }

    private Cost ofTaking(int range, double[] excessSoFar) {
        int giver = circle.ownerIndex(displaced[range]);
        if (giver == newcomer) {
            return Cost.NONE;
        }
        double gain = circle.width(range) / fairLoad[newcomer];
        double loss = circle.width(range) / fairLoad[giver];
        double slope = gain * excessSoFar[newcomer] / fairLoad[newcomer] - loss * excessSoFar[giver] / fairLoad[giver];
        return new Cost(0, 2 * slope, gain * gain + loss * loss);
    }

    /** The newcomer itself; else the last replica that is in its rack or repeats a rack; else the last of all. */
    private int givingWay(int[] replicas, int newcomersRack) {
        int giver = replicas[replicas.length - 1];
        for (int i = 0; i < replicas.length; i++) {
            if (circle.ownerIndex(replicas[i]) == newcomer) {
                return replicas[i];
            }
            boolean spare = circle.rack(replicas[i]) == newcomersRack;
            for (int j = 0; j < i; j++) {
                spare |= circle.rack(replicas[j]) == circle.rack(replicas[i]);
            }
            giver = spare ? replicas[i] : giver;
        }
        return giver;
    }

    private void subtractFairLoad(List<Integer> peers, int tokensLeft) {
        double total = peers.stream().mapToDouble(peer -> excess[peer]).sum();
        double fair = total / peers.size();
        // What later tokens will move is not yet an error, for the newcomer or for those who will give it.
        double later = peers.contains(newcomer) ? (fair - excess[newcomer]) * (tokensLeft - 1) / tokensLeft : 0;
        for (int peer : peers) {
            fairLoad[peer] = fair;
            excess[peer] -= fair + (peer == newcomer ? -later : later / Math.max(1, peers.size() - 1));
        }
    }

    private int distance(int from, int to) {
        return Math.floorMod(to - from, circle.size());
    }
}
