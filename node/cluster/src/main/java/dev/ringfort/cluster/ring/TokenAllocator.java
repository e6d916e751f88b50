package dev.ringfort.cluster.ring;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.core.data.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Chooses a new node's tokens so that its datacenter stays balanced with one copy and with three. Tokens are placed one
 * by one where they even out the loads most; then each is lifted and placed again, now that the others are known.
 */
public final class TokenAllocator {
    public static final int TOKENS = 16;

    private static final List<Integer> BALANCED_FACTORS = List.of(1, 3);
    /** A cut stays this far from a range's ends, as slivers would leave later nodes nothing to choose from. */
    private static final double MARGIN = 0.3;

    private static final HostId NEWCOMER = new HostId(new UUID(0, 0));

    private TokenAllocator() {}

    /** Sorted tokens that no node of any datacenter has, and never {@link Token#MIN}. */
    public static List<Token> allocate(List<Owner> existing, Location newcomer, RandomGenerator random) {
        Set<Token> taken = new HashSet<>(List.of(Token.MIN));
        existing.forEach(owner -> taken.addAll(owner.tokens()));
        List<Owner> neighbours = existing.stream()
                .filter(owner -> owner.location().datacenter().equals(newcomer.datacenter()))
                .filter(owner -> !owner.tokens().isEmpty())
                .toList();

        List<Token> tokens = new ArrayList<>(List.of(claim(new Token(random.nextLong()), taken)));
        for (int placed = 1; placed <= 2 * TOKENS; placed++) {
            // The random first token only gives the newcomer a place on the circle, so it is lifted at once.
            if (placed == 2 || tokens.size() == TOKENS) {
                taken.remove(tokens.removeFirst());
            }
            Token next = neighbours.isEmpty()
                    ? roughlyEvenStep(tokens.getLast(), random)
                    : best(neighbours, new Owner(NEWCOMER, newcomer, tokens));
            tokens.add(claim(next, taken));
        }
        return tokens.stream().sorted().toList();
    }

    private static Token roughlyEvenStep(Token last, RandomGenerator random) {
        long step = Long.divideUnsigned(-1, TOKENS);
        return new Token(last.value() + step + random.nextLong(-step / 4, step / 4));
    }

    private static Token best(List<Owner> neighbours, Owner newcomer) {
        List<Owner> owners =
                Stream.concat(neighbours.stream(), Stream.of(newcomer)).toList();
        Circle circle = Circle.overRacks(owners);
        int tokensLeft = TOKENS - newcomer.tokens().size();
        List<Loads> loads = BALANCED_FACTORS.stream()
                .map(factor -> new Loads(circle, owners, factor, tokensLeft))
                .toList();
        Token best = Token.MIN;
        double lowest = Double.POSITIVE_INFINITY;
        for (int range = 0; range < circle.size(); range++) {
            Loads.Cost cost = Loads.Cost.NONE;
            for (Loads each : loads) {
                cost = cost.plus(each.ofTokenIn(range));
            }
            double fraction = Math.clamp(cost.cheapestFraction(), MARGIN, 1 - MARGIN);
            if (cost.at(fraction) < lowest) {
                lowest = cost.at(fraction);
                best = circle.within(range, fraction);
            }
        }
        return best;
    }

    private static Token claim(Token wanted, Set<Token> taken) {
        Token token = wanted;
        while (!taken.add(token)) {
            token = new Token(token.value() + 1);
        }
        return token;
    }
}
