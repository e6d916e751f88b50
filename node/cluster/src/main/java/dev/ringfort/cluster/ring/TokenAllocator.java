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
 * Chooses a new node's tokens so that its datacenter stays balanced with one, two and three copies. Tokens are placed one
 * by one where they even out the loads most; then each is lifted and placed again, now that the others are known.
 */
public final class TokenAllocator {
    public static final int TOKENS = 16;

    /** A datacenter is balanced for these even before a keyspace has them, since creating one moves nothing. */
    static final List<Integer> USUAL_FACTORS = List.of(1, 2, 3);
    /** A cut stays this far from a range's ends, as slivers would leave later nodes nothing to choose from. */
    private static final double MARGIN = 0.3;

    private static final HostId NEWCOMER = new HostId(new UUID(0, 0));

    private TokenAllocator() {}

    /** Sorted tokens that no node of any datacenter has, and never {@link Token#MIN}. */
    public static List<Token> allocate(List<Owner> existing, Location newcomer, RandomGenerator random) {
        Set<Token> taken = taken(existing);
        List<Owner> neighbours = within(newcomer.datacenter(), existing);
        List<Token> tokens = new ArrayList<>(List.of(claim(new Token(random.nextLong()), taken)));
        for (int placed = 1; placed <= 2 * TOKENS; placed++) {
            // The random first token only gives the newcomer a place on the circle, so it is lifted at once.
            if (placed == 2 || tokens.size() == TOKENS) {
                taken.remove(tokens.removeFirst());
            }
            Token next = neighbours.isEmpty()
                    ? roughlyEvenStep(tokens.getLast(), random)
                    : best(neighbours, new Owner(NEWCOMER, newcomer, tokens), USUAL_FACTORS);
            tokens.add(claim(next, taken));
        }
        return tokens.stream().sorted().toList();
    }

    static Set<Token> taken(List<Owner> owners) {
        Set<Token> taken = new HashSet<>(List.of(Token.MIN));
        owners.forEach(owner -> taken.addAll(owner.tokens()));
        return taken;
    }

    static List<Owner> within(String datacenter, List<Owner> owners) {
        return owners.stream()
                .filter(owner -> owner.location().datacenter().equals(datacenter)
                        && !owner.tokens().isEmpty())
                .toList();
    }

    private static Token roughlyEvenStep(Token last, RandomGenerator random) {
        long step = Long.divideUnsigned(-1, TOKENS);
        return new Token(last.value() + step + random.nextLong(-step / 4, step / 4));
    }

    /** Where one more token of the newcomer evens out the loads most. */
    static Token best(List<Owner> neighbours, Owner newcomer, List<Integer> factors) {
        List<Owner> owners =
                Stream.concat(neighbours.stream(), Stream.of(newcomer)).toList();
        Circle circle = Circle.overRacks(owners);
        int tokensLeft = TOKENS - newcomer.tokens().size();
        List<Loads> loads = factors.stream()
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

    static Token claim(Token wanted, Set<Token> taken) {
        Token token = wanted;
        while (!taken.add(token)) {
            token = new Token(token.value() + 1);
        }
        return token;
    }
}
