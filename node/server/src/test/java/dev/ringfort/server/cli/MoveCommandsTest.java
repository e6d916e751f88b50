package dev.ringfort.server.cli;

import static dev.ringfort.server.cli.Invocation.ringfort;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.server.node.TestServers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nodes come and go as a user has them do it. */
class MoveCommandsTest {
    private static final String NET = "127.0.125.10";
    private static final int ROWS = 300;

    @TempDir
    Path folder;

    private final Map<Integer, Invocation> nodes = new TreeMap<>();

    @BeforeEach
    void startThreeNodesWithTwoReplicas() {
        List.of(1, 2, 3).forEach(number -> start(number, "node" + number));
        await().atMost(TestServers.PATIENCE)
                .until(() -> admin(1, "status").succeeds().matches("(?s).*voters [^,]+, [^,]+, .*"));
        cql(
                1,
                "CREATE KEYSPACE k WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 2};"
                        + "CREATE TABLE k.t (a int, b text, PRIMARY KEY ((a, b))); CONSISTENCY ALL;"
                        + IntStream.range(0, ROWS)
                                .mapToObj("INSERT INTO k.t (a, b) VALUES (%d, 'x:y');"::formatted)
                                .collect(Collectors.joining()));
    }

    @AfterEach
    void stop() {
        nodes.values().forEach(Invocation::close);
    }

    @Test
    void aNodeIsDecommissionedUnlessTooFewWouldBeLeft() {
        assertThat(admin(1, "decommission").succeeds()).contains("has left the cluster");

        assertThat(admin(1, "info").succeeds()).containsPattern("State +: LEFT");
        assertThat(Invocation.isOpen(NET + 1, 9042)).isFalse();
        assertThat(admin(2, "status").succeeds()).doesNotContain(NET + 1);
        assertThat(cql(2, "CONSISTENCY ONE; SELECT count(*) FROM k.t")).contains(" " + ROWS);
        admin(2, "decommission").failsWith(1, "2 replicas in datacenter datacenter1", "Lower its replication");
        nodes.remove(1).close();
        ringfort("node", "--data", folder.resolve("node1"), "--listen", NET + 1, "--memory", "256Mi")
                .failsWith(1, "has left its cluster");
    }

    @Test
    void aDeadNodeIsReplacedAtItsAddressAndAnotherRemoved() {
        String third = hostId(3);
        admin(1, "removenode", third).failsWith(1, "is up", "decommission");
        nodes.remove(3).close();
        ringfort("node", "--data", folder.resolve("heir"), "--listen", NET + 3, "--seeds", NET + 1, "--memory", "256Mi")
                .failsWith(1, "--replace " + third);

        start(3, "heir", "--replace", NET + 3);

        assertThat(admin(1, "status").succeeds()).contains(hostId(3)).doesNotContain(third);
        await().atMost(TestServers.PATIENCE)
                .until(() -> admin(1, "status").succeeds().matches("(?s).*voters [^,]+, [^,]+, .*"));
        String second = hostId(2);
        nodes.remove(2).close();
        await().atMost(TestServers.PATIENCE)
                .until(() -> admin(1, "status").succeeds().contains("DN"));
        admin(1, "abortbootstrap", second).failsWith(1, "is joining");
        assertThat(admin(1, "removenode", second).succeeds()).contains("Removed");
        assertThat(cql(3, "CONSISTENCY ONE; SELECT count(*) FROM k.t")).contains(" " + ROWS);
    }

    @Test
    void theOtherVerbsAnswerAsNodetoolsDo() {
        assertThat(admin(1, "ring").succeeds().lines().filter(line -> line.contains("Normal")))
                .hasSize(48);
        assertThat(admin(1, "getendpoints", "k", "t", "7:x\\:y").succeeds().lines())
                .hasSize(2)
                .allMatch(line -> line.startsWith(NET));
        admin(1, "getendpoints", "k", "t", "seven:x").failsWith(1, "'seven' is not a valid int for a");
        assertThat(admin(1, "netstats").succeeds()).contains("No data is moving");
        assertThat(admin(1, "rebuild", "datacenter1").succeeds()).contains("No data is moving");
        assertThat(admin(1, "abortdecommission").succeeds()).contains("No node is leaving");
        assertThat(admin(1, "cleanup", "k").succeeds()).isEmpty();
        admin(1, "removenode", "first").failsWith(2, "not a host id");
        admin(1, "removenode", new UUID(1, 1).toString()).failsWith(1, "has no member");

        assertThat(admin(1, "getstreamthroughput", "-m").succeeds()).contains("100 MiB/s");
        admin(1, "setstreamthroughput", "200").succeeds();
        assertThat(admin(1, "getstreamthroughput").succeeds()).contains("200 Mb/s");

        admin(3, "drain").succeeds();
        assertThat(Invocation.isOpen(NET + 3, 9042)).isFalse();
        assertThat(cql(1, "CONSISTENCY ALL; SELECT count(*) FROM k.t")).contains(" " + ROWS);
    }

    private void start(int number, String name, String... options) {
        List<Object> words = new ArrayList<>(
                List.of("node", "--data", folder.resolve(name), "--listen", NET + number, "--memory", "256Mi"));
        words.addAll(number == 1 ? List.of() : List.of("--seeds", NET + 1));
        words.addAll(List.of(options));
        nodes.put(number, ringfort(words.toArray()).serving(NET + number));
    }

    private static String hostId(int number) {
        return admin(number, "info")
                .succeeds()
                .lines()
                .findFirst()
                .orElseThrow()
                .replaceAll(".*: ", "");
    }

    private static Invocation admin(int number, String... words) {
        return ringfort(Stream.concat(Stream.of("admin", "-h", NET + number), Stream.of(words))
                .toArray());
    }

    @CanIgnoreReturnValue
    private static String cql(int number, String script) {
        Invocation shell = ringfort("shell", NET + number, "-e", script);
        assertThat(shell.exitCode()).as(shell::err).isZero();
        return shell.out();
    }
}
