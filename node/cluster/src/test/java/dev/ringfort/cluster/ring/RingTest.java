package dev.ringfort.cluster.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.session.ProgrammaticArguments;
import com.datastax.oss.driver.internal.core.context.DefaultDriverContext;
import com.datastax.oss.driver.internal.core.metadata.token.DefaultReplicationStrategyFactory;
import com.datastax.oss.driver.internal.core.metadata.token.Murmur3Token;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Replication;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RingTest {
    private static final Owner A = owner("east", "r1", -100, 300);
    private static final Owner B = owner("east", "r1", 0);
    private static final Owner C = owner("east", "r2", 200);
    private static final Owner D = owner("west", "r1", 100);

    private final Ring ring = Ring.of(List.of(D, C, B, A));

    @Test
    void aRangeEndsWithItsTokenAndTheLastOneWraps() {
        var two = new Replication.Simple(2);
        assertThat(ring.tokens()).extracting(Token::value).containsExactly(-100L, 0L, 100L, 200L, 300L);
        assertThat(ring.replicas(new Token(0), two)).containsExactly(B, D);
        assertThat(ring.replicas(new Token(1), two)).containsExactly(D, C);
        assertThat(ring.replicas(new Token(300), two)).containsExactly(A, B);
        assertThat(ring.replicas(Token.MAX, two)).containsExactly(A, B);
        assertThat(ring.replicas(Token.MIN, two)).containsExactly(A, B);
    }

    @Test
    void replicasSkipToAnotherRackAndComeInRingOrderAcrossDatacenters() {
        var spread = new Replication.ByDatacenter(new TreeMap<>(Map.of("east", 2, "west", 3, "north", 1)));
        assertThat(ring.replicas(new Token(-100), spread)).containsExactly(A, D, C);
        assertThat(ring.replicas(new Token(150), spread)).containsExactly(C, A, D);
    }

    @Test
    void aRingWithoutTokensHasNoReplicas() {
        var three = new Replication.Simple(3);
        assertThat(Ring.of(List.of()).replicas(Token.MAX, three)).isEmpty();
        assertThat(Ring.of(List.of(owner("east", "r1"))).replicas(Token.MAX, three))
                .isEmpty();
    }

    @Test
    void aTokenWithTwoOwnersIsRefused() {
        assertThatThrownBy(() -> Ring.of(List.of(A, owner("west", "r1", 300)))).hasMessageContaining("300");
    }

    @Test
    void sharesAreOfTheNodesOwnDatacenter() {
        Owner quarter = owner("east", "r1", 1L << 62);
        Ring shared = Ring.of(List.of(B, quarter, D));
        assertThat(shared.share(quarter.id())).isCloseTo(0.25, within(1e-9));
        assertThat(shared.share(B.id())).isCloseTo(0.75, within(1e-9));
        assertThat(shared.share(D.id())).isEqualTo(1);
        assertThat(shared.share(A.id())).isZero();
    }

    @Test
    void placementIsWhatTheJavaDriverComputes() {
        var strategies = new DefaultReplicationStrategyFactory(new DefaultDriverContext(
                DriverConfigLoader.fromString(""),
                ProgrammaticArguments.builder().build()));
        for (int seed = 0; seed < 300; seed++) {
            var random = new Random(seed);
            List<Owner> owners = Stream.generate(() -> randomOwner(random))
                    .limit(random.nextInt(1, 20))
                    .toList();
            var factors = new TreeMap<String, Integer>();
            IntStream.range(0, 4).forEach(datacenter -> factors.put("dc" + datacenter, random.nextInt(6)));
            for (Replication replication :
                    List.of(new Replication.Simple(random.nextInt(1, 6)), new Replication.ByDatacenter(factors))) {
                Ring ours = Ring.of(owners);
                Map<Murmur3Token, Node> primaries = new TreeMap<>();
                for (Owner owner : owners) {
                    Node node = driverNode(owner);
                    owner.tokens().forEach(token -> primaries.put(new Murmur3Token(token.value()), node));
                }
                var theirs = strategies
                        .newInstance(options(replication))
                        .computeReplicasByToken(Map.copyOf(primaries), List.copyOf(primaries.keySet()));
                for (Token token : ours.tokens()) {
                    assertThat(ours.replicas(token, replication).stream()
                                    .map(owner -> owner.id().value()))
                            .as("seed %d, %s", seed, replication)
                            .containsExactlyInAnyOrderElementsOf(theirs.get(new Murmur3Token(token.value())).stream()
                                    .map(Node::getHostId)
                                    .toList());
                }
            }
        }
    }

    private static Map<String, String> options(Replication replication) {
        Map<String, String> options = new HashMap<>();
        switch (replication) {
            case Replication.Simple(int factor) -> {
                options.put("class", "org.apache.cassandra.locator.SimpleStrategy");
                options.put("replication_factor", String.valueOf(factor));
            }
            case Replication.ByDatacenter(var factors) -> {
                options.put("class", "org.apache.cassandra.locator.NetworkTopologyStrategy");
                factors.forEach((datacenter, factor) -> options.put(datacenter, String.valueOf(factor)));
            }
        }
        return options;
    }

    private static Node driverNode(Owner owner) {
        return (Node) Proxy.newProxyInstance(
                Node.class.getClassLoader(),
                new Class<?>[] {Node.class},
                (_, method, arguments) -> switch (method.getName()) {
                    case "getDatacenter" -> owner.location().datacenter();
                    case "getRack" -> owner.location().rack();
                    case "getHostId" -> owner.id().value();
                    case "hashCode" -> owner.id().hashCode();
                    case "equals" ->
                        ((Node) arguments[0]).getHostId().equals(owner.id().value());
                    default -> throw new UnsupportedOperationException(method.getName());
                });
    }

    private static Owner randomOwner(Random random) {
        int rack = Math.min(random.nextInt(5), random.nextInt(5));
        return owner(
                "dc" + random.nextInt(3),
                "r" + rack,
                random.longs(random.nextInt(1, 9)).toArray());
    }

    private static Owner owner(String datacenter, String rack, long... tokens) {
        return new Owner(
                new HostId(new UUID(1, Arrays.stream(tokens).sum())),
                new Location(datacenter, rack),
                Arrays.stream(tokens).mapToObj(Token::new).toList());
    }
}
