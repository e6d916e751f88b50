package dev.ringfort.cluster.ring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Replication;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenAllocatorTest {
    @ParameterizedTest
    @CsvSource({"1, 1, 100", "3, 2, 100", "1, 3, 30", "3, 4, 30", "1, 5, 30", "3, 6, 30", "2, 7, 30", "4, 8, 30"})
    void nodesOfARackStayWithinATenthOfEvenAsAnyOfThemComeAndGo(int racks, long seed, int nodes) {
        var random = new Random(seed);
        List<Owner> owners = new ArrayList<>();
        while (owners.size() < nodes) {
            join(owners, new Location("east", "rack" + owners.size() % racks), random);
            owners = balanced(owners, 3);
        }
        while (owners.size() > 1) {
            owners.remove(random.nextInt(owners.size()));
            owners = balanced(owners, 3);
        }
    }

    @Test
    void aFactorThatIsInUseIsBalancedToo() {
        var random = new Random(1);
        List<Owner> owners = new ArrayList<>();
        while (owners.size() < 20) {
            join(owners, new Location("east", "rack1"), random);
            owners = balanced(owners, 5);
        }
    }

    @Test
    void aRingThatIsEvenKeepsItsTokens() {
        var random = new Random(1);
        List<Owner> owners = new ArrayList<>();
        IntStream.range(0, 6).forEach(_ -> join(owners, new Location("east", "rack1"), random));
        List<Owner> even = balanced(owners, 3);

        assertThat(balanced(even, 3)).isEqualTo(even);
    }

    private static List<Owner> balanced(List<Owner> owners, int inUse) {
        List<Owner> balanced = new ArrayList<>(Balance.of(owners, "east", List.of(inUse)));
        for (int factor : List.of(1, 2, 3, inUse)) {
            assertThat(worstImbalance(balanced, factor))
                    .as("%d copies on %d nodes", factor, owners.size())
                    .isLessThan(0.1);
        }
        return balanced;
    }

    @Test
    void tokensAreSortedAndUniqueEvenIfDatacentersDrawTheSameNumbers() {
        List<Owner> owners = new ArrayList<>();
        for (int node = 0; node < 12; node++) {
            join(owners, new Location("dc" + node % 3, "rack1"), new Random(1));
            assertThat(owners.getLast().tokens()).hasSize(TokenAllocator.TOKENS).isSorted();
        }
        assertThat(owners.stream().flatMap(owner -> owner.tokens().stream())).doesNotHaveDuplicates();
    }

    @Test
    void theMinimumTokenIsNeverGivenOut() {
        for (int step = 0; step < TokenAllocator.TOKENS; step++) {
            long drawn = Long.MIN_VALUE + step;
            assertThat(TokenAllocator.allocate(List.of(), new Location("east", "rack1"), () -> drawn))
                    .doesNotContain(Token.MIN);
        }
    }

    private static void join(List<Owner> owners, Location location, RandomGenerator random) {
        var id = new HostId(new UUID(1, owners.size()));
        owners.add(new Owner(id, location, TokenAllocator.allocate(owners, location, random)));
    }

    private static double worstImbalance(List<Owner> owners, int factor) {
        Ring ring = Ring.of(owners);
        var replication = new Replication.ByDatacenter(new TreeMap<>(Map.of("east", factor)));
        Map<HostId, Double> loads = new HashMap<>();
        Token previous = ring.tokens().getLast();
        for (Token token : ring.tokens()) {
            double width = (double) ((token.value() - previous.value()) >>> 1);
            ring.replicas(token, replication).forEach(owner -> loads.merge(owner.id(), width, Double::sum));
            previous = token;
        }
        Map<Location, Double> means = owners.stream()
                .collect(Collectors.groupingBy(Owner::location, Collectors.averagingDouble(o -> loads.get(o.id()))));
        return owners.stream()
                .mapToDouble(owner -> Math.abs(loads.get(owner.id()) / means.get(owner.location()) - 1))
                .max()
                .orElseThrow();
    }
}
