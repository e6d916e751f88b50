package dev.ringfort.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.BackupLocation;
import dev.ringfort.admin.BackupName;
import dev.ringfort.admin.BackupRun;
import dev.ringfort.admin.Ports;
import dev.ringfort.admin.RestoreRun;
import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.TestServers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two members with two replicas are backed up into a folder, and restored into clusters of other sizes. */
class BackupCommandsTest {
    private static final String FIRST = "127.0.152.1";
    private static final String SECOND = "127.0.152.2";
    private static final List<String> TARGETS = List.of("127.0.152.11", "127.0.152.12", "127.0.152.13");
    private static final String TARGET = TARGETS.getFirst();
    private static final int ROWS = 60;

    @TempDir
    static Path shared;

    private static Path archive;
    private static Path gathered;

    @TempDir
    Path folder;

    private final List<Server> servers = new ArrayList<>();

    @BeforeAll
    static void backUp() throws IOException {
        archive = shared.resolve("archive");
        gathered = shared.resolve("gathered");
        try (Server _ = TestServers.serving(shared.resolve("first"), FIRST)) {
            try (Server _ = TestServers.serving(shared.resolve("second"), SECOND, FIRST)) {
                fill();
                // The second member's snapshot has the row, and the first's its tombstone.
                admin(SECOND, "snapshot", "-t", "apart").succeeds();
                shell(FIRST, "DELETE FROM app.t WHERE k = 0");
                admin(FIRST, "snapshot", "-t", "apart", "app").succeeds();
                admin(FIRST, "snapshot", "-t", "apart").failsWith(1, "snapshot apart exists already");
                admin(FIRST, "compact").succeeds();
                assertThat(admin(FIRST, "listsnapshots").succeeds()).containsPattern("apart +complete");
                copy(shared.resolve("first/snapshots/apart"), gathered);
                admin(FIRST, "finishbackup", gathered, "apart").failsWith(1, "backup apart is incomplete");
                copy(shared.resolve("second/snapshots/apart"), gathered);
                admin(FIRST, "finishbackup", gathered, "apart").succeeds();
                admin(FIRST, "clearsnapshot", "--all").succeeds();
                assertThat(admin(FIRST, "listsnapshots").succeeds()).contains("no snapshots");

                shell(FIRST, "CREATE WORKLOAD GROUP reports WITH max_staleness = 30s");
                admin(FIRST, "backup", archive, "base").succeeds();
                assertThat(admin(SECOND, "backup", archive, "same").succeeds())
                        .contains("of which 0 bytes were uploaded");
                admin(FIRST, "backup", archive, "same").failsWith(1, "another backup named same");
                admin(FIRST, "deletebackup", archive, "base").succeeds();
                admin(FIRST, "restore", archive, "same").failsWith(1, "of this very cluster");
            }
            await().untilAsserted(() ->
                    admin(FIRST, "backup", archive, "short", "--patience", 0).failsWith(1, "is down"));
            assertThat(admin(FIRST, "listbackups", archive).succeeds())
                    .containsPattern("same +complete")
                    .containsPattern("short +incomplete")
                    .doesNotContain("base");
        }
    }

    @AfterEach
    void stop() {
        servers.forEach(Server::close);
    }

    @Test
    void moreNodesGetEverythingThoughOneJoinsAndOneRestartsMidway() throws AdminException {
        start(0);
        start(1);
        try (var admin = new AdminClient()) {
            var node = new InetSocketAddress(InetAddress.ofLiteral(TARGET), Ports.ADMIN);
            var run = new RestoreRun(admin, node, new BackupName(BackupLocation.folder(archive), "same", null));
            await().atMost(TestServers.PATIENCE).ignoreExceptions().until(() -> run.advance() == 0);
            assertThat(run.advance()).isLessThan(100);
        }
        assertClosed();
        servers.remove(1).close();
        start(1);
        start(2);

        admin(TARGET, "restore", archive, "same").succeeds();

        assertRestored();
        assertThat(shell(TARGET, "LIST WORKLOAD GROUPS")).contains("reports");
        admin(TARGET, "restore", archive, "same").failsWith(1, "restored already");
    }

    @Test
    void aDamagedBackupIsRefusedByNameAndTheRestoreGoesOnOnceItIsMended() throws IOException {
        servers.add(TestServers.awaitingRestore(folder.resolve("0"), TARGET));
        Invocation.ringfort("shell", TARGET, "-e", "SELECT * FROM app.t").failsWith(1, "waits to be restored");
        admin(TARGET, "restore", archive, "short").failsWith(1, "backup short is incomplete");
        admin(TARGET, "restore", archive, "none").failsWith(1, "there is no backup none");
        Path file;
        try (Stream<Path> files = Files.walk(gathered.resolve("files"))) {
            file = files.filter(Files::isRegularFile)
                    .max(Comparator.comparingLong(each -> each.toFile().length()))
                    .orElseThrow();
        }
        byte[] sound = Files.readAllBytes(file);
        Files.delete(file);
        admin(TARGET, "restore", gathered, "apart")
                .failsWith(1, "backup apart is damaged", file.getFileName().toString());
        byte[] flipped = sound.clone();
        flipped[sound.length / 2] ^= 1;
        Files.write(file, flipped);
        admin(TARGET, "restore", gathered, "apart").failsWith(1, "backup apart is damaged", "checksum");
        assertClosed();
        admin(TARGET, "restore", archive, "same").failsWith(1, "has begun to restore another backup");

        Files.write(file, sound);
        admin(TARGET, "restore", gathered, "apart").succeeds();

        assertRestored();
        shell(TARGET, "DELETE FROM app.t WHERE k = 1");
        servers.removeFirst().close();
        start(0);
        assertThat(shell(TARGET, "SELECT k FROM app.t WHERE k = 1")).contains("(0 rows)");
        admin(TARGET, "restore", gathered, "apart").failsWith(1, "restored already");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBackupGoesOnWithoutAMemberThatLeavesMidway(boolean beforeItsPart) throws IOException {
        start(0);
        start(1);
        Path location = folder.resolve("backups");
        Path part = location.resolve(
                "backups/left/parts/" + servers.getLast().node().id());
        try (var admin = new AdminClient()) {
            var node = new InetSocketAddress(InetAddress.ofLiteral(TARGET), Ports.ADMIN);
            var run = new BackupRun(admin, node, new BackupName(BackupLocation.folder(location), "left", null));
            await().atMost(TestServers.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> !run.advance().isComplete());
        }
        await().atMost(TestServers.PATIENCE).until(() -> Files.exists(part));
        if (beforeItsPart) {
            Files.delete(part);
        }
        admin(TARGETS.get(1), "decommission").succeeds();

        admin(TARGET, "backup", location, "left").succeeds();
        admin(TARGET, "verifybackup", location, "left").succeeds();
    }

    @Test
    void aClusterWithTablesIsLeftAloneAndMistakesAreNamed() {
        start(0);
        shell(
                TARGET,
                "CREATE KEYSPACE own WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}; CREATE TABLE own.t (k int PRIMARY KEY)");
        admin(TARGET, "restore", archive, "same").failsWith(1, "without tables", "own.t");
        admin(TARGET, "backup", "relative", "b").failsWith(2, "absolute path");
        admin(TARGET, "backup", archive, "../b").failsWith(2, "NAME");
        admin(TARGET, "backup", "s3://bucket", "b", "--endpoint", "http://" + TARGET + ":9")
                .failsWith(2, "AWS_ACCESS_KEY_ID");
        admin(TARGET, "clearsnapshot", "-t", "..").failsWith(1, "no snapshot");
        admin(TARGET, "clearsnapshot").failsWith(2, "--all");
    }

    private static void fill() {
        shell(
                FIRST,
                """
                CREATE KEYSPACE app WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 2};
                CREATE TABLE app.t (k int PRIMARY KEY, v text);
                CREATE TABLE app.hits (k int PRIMARY KEY, n counter);
                CREATE INDEX ON app.t (v);
                CREATE MATERIALIZED VIEW app.by_v AS SELECT * FROM app.t WHERE v IS NOT NULL AND k IS NOT NULL PRIMARY KEY (v, k);
                CONSISTENCY ALL;
                UPDATE app.hits SET n = n + 5 WHERE k = 1;
                INSERT INTO app.t (k, v) VALUES (%d, 'once') IF NOT EXISTS;
                """.formatted(ROWS)
                        + IntStream.range(0, ROWS)
                                .mapToObj(k -> "INSERT INTO app.t (k, v) VALUES (%d, 'v%d');".formatted(k, k))
                                .collect(Collectors.joining()));
    }

    private static void assertRestored() {
        assertThat(shell(TARGET, "SELECT k FROM app.t")).contains("(" + ROWS + " rows)");
        assertThat(shell(TARGET, "SELECT k FROM app.t WHERE k = 0")).contains("(0 rows)");
        assertThat(shell(TARGET, "SELECT k FROM app.t WHERE v = 'v17'")).contains("17", "(1 rows)");
        assertThat(shell(TARGET, "UPDATE app.hits SET n = n + 2 WHERE k = 1; SELECT n FROM app.hits"))
                .contains("7");
        await().atMost(TestServers.PATIENCE)
                .untilAsserted(() ->
                        assertThat(shell(TARGET, "SELECT k FROM app.by_v")).contains("(" + ROWS + " rows)"));
    }

    private void start(int node) {
        servers.add(
                node == 0
                        ? TestServers.serving(folder.resolve("0"), TARGET)
                        : TestServers.serving(folder.resolve("" + node), TARGETS.get(node), TARGET));
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = to.resolve(from.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }

    private static Invocation admin(String host, Object... arguments) {
        return Invocation.ringfort(Stream.concat(Stream.of("admin", "-h", host), Stream.of(arguments))
                .toArray());
    }

    /** Two replicas draw a warning. */
    private static String shell(String host, String cql) {
        Invocation shell = Invocation.ringfort("shell", host, "-e", cql);
        assertThat(shell.exitCode()).as(shell::err).isZero();
        return shell.out();
    }

    private static void assertClosed() {
        Invocation.ringfort("shell", TARGET, "-e", "SELECT * FROM app.t").failsWith(1, "being restored");
    }
}
