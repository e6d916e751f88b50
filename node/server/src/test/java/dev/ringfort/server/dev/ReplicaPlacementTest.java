package dev.ringfort.server.dev;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.server.node.Security;
import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.TestServers;
import dev.ringfort.storage.store.Part;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Token-aware drivers compute replicas for themselves, so the nodes must put rows exactly where the drivers look. */
class ReplicaPlacementTest {
    private static final int KEYS = 10_000;
    private static final int IN_FLIGHT = 200;

    /** More replicas than racks in the east, fewer in the west, and racks of unequal size. */
    private static final Layout LAYOUT = new Layout(List.of(
            new Location("east", "a"),
            new Location("east", "a"),
            new Location("east", "a"),
            new Location("east", "b"),
            new Location("west", "a"),
            new Location("west", "b"),
            new Location("west", "c")));

    private static LocalCluster cluster;
    private static CqlSession session;

    @BeforeAll
    static void start(@TempDir Path folder) {
        InetAddress first = InetAddress.ofLiteral("127.0.125.101");
        cluster = LocalCluster.start(folder, LAYOUT, first, TestServers.STORAGE_MEMORY, Security.NONE);
        assertThat(cluster.formed()).succeedsWithin(TestServers.PATIENCE);
        cluster.serve();
        session = CqlSession.builder()
                .addContactPoint(new InetSocketAddress(first, 9042))
                .withLocalDatacenter("east")
                .withConfigLoader(DriverConfigLoader.programmaticBuilder()
                        .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, TestServers.PATIENCE)
                        .withDuration(DefaultDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT, TestServers.PATIENCE)
                        .withDuration(DefaultDriverOption.METADATA_SCHEMA_WINDOW, Duration.ofMillis(10))
                        .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                        .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                        .build())
                .build();
    }

    @AfterAll
    static void stop() {
        try (LocalCluster _ = cluster) {
            if (session != null) {
                session.close();
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            simple   | 3 | {'class': 'SimpleStrategy', 'replication_factor': 3}
            topology | 5 | {'class': 'NetworkTopologyStrategy', 'east': 3, 'west': 2}
            """)
    void theNodesThatHoldARowAreTheReplicasThatTheDriverComputes(String keyspace, int copies, String replication) {
        session.execute("CREATE KEYSPACE " + keyspace + " WITH replication = " + replication);
        session.execute("CREATE TABLE " + keyspace + ".t (k blob PRIMARY KEY, v int)");
        List<ByteBuffer> keys = randomKeys(new SplittableRandom(copies));

        writeAtAll(keyspace, keys);

        Map<ByteBuffer, Set<UUID>> holders = holders(keyspace);
        TokenMap tokens = session.getMetadata().getTokenMap().orElseThrow();
        assertThat(holders.keySet()).hasSize(KEYS);
        for (ByteBuffer key : keys) {
            Set<UUID> computed = tokens.getReplicas(keyspace, key).stream()
                    .map(replica -> replica.getHostId())
                    .collect(Collectors.toSet());
            assertThat(holders.get(key)).hasSize(copies).isEqualTo(computed);
        }
    }

    /** Of every length, since Murmur3 treats the bytes of a key's tail apart. */
    private static List<ByteBuffer> randomKeys(RandomGenerator random) {
        return Stream.generate(() -> {
                    byte[] key = new byte[random.nextInt(1, 48)];
                    random.nextBytes(key);
                    return ByteBuffer.wrap(key);
                })
                .distinct()
                .limit(KEYS)
                .toList();
    }

    private static void writeAtAll(String keyspace, List<ByteBuffer> keys) {
        PreparedStatement insert = session.prepare("INSERT INTO " + keyspace + ".t (k, v) VALUES (?, 1)");
        for (int from = 0; from < keys.size(); from += IN_FLIGHT) {
            keys.subList(from, from + IN_FLIGHT).stream()
                    .map(key -> insert.bind(key).setConsistencyLevel(DefaultConsistencyLevel.ALL))
                    .map(write -> session.executeAsync(write).toCompletableFuture())
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    private static Map<ByteBuffer, Set<UUID>> holders(String keyspace) {
        Map<ByteBuffer, Set<UUID>> holders = new HashMap<>();
        for (Server server : cluster.servers()) {
            for (PartitionKey key : storedKeys(server, keyspace)) {
                holders.computeIfAbsent(ByteBuffer.wrap(key.bytes().toArray()), _ -> new HashSet<>())
                        .add(server.node().id().value());
            }
        }
        return holders;
    }

    private static List<PartitionKey> storedKeys(Server server, String keyspace) {
        Schema schema = server.joined().join().metadata().schema();
        TableId table =
                schema.keyspace(keyspace).orElseThrow().tables().get("t").id();
        Loop loop = server.ports().scheduler().requestLoops().getFirst();
        List<PartitionKey> keys = new ArrayList<>();
        Query query = Query.everything(table, new Scope.Range(TokenRange.ALL), 0);
        while (true) {
            Page page = CompletableFuture.completedFuture(query)
                    .thenComposeAsync(next -> server.node().store().read(next, Part.WHOLE, loop), loop)
                    .join();
            page.data().partitions().toList().forEach(partition -> keys.add(partition.key()));
            if (page.end() == null) {
                return keys;
            }
            query = query.resumed(page.end(), Integer.MAX_VALUE);
        }
    }
}
