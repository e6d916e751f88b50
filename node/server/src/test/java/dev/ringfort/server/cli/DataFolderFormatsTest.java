package dev.ringfort.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.access.Role;
import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.cluster.policy.WorkloadGroup;
import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.TestServers;
import dev.ringfort.storage.store.IndexProgress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What an earlier release stored must open in this one. Each folder is that of a node which was killed with the same
 * data: in its SSTables and its log, or for format 3 as received from a node that has left. Format 4 adds roles to that, format 5 a journal with receipts and counters, format 6 the file of the epoch, format 7 indexes and the checksums in the manifest, and format 8 views and workload groups; those were stopped cleanly. Format 9 was restored from backup-1, which is a backup of format 8. They are never changed; a new format adds one.
 */
class DataFolderFormatsTest {
    private static final String HOST = "127.0.125.71";

    private static final Map<String, String> ROOT = Map.of("RINGFORT_USERNAME", "root", "RINGFORT_PASSWORD", "root");

    @TempDir
    Path data;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "format-1",
                "format-2",
                "format-3",
                "format-4",
                "format-5",
                "format-6",
                "format-7",
                "format-8",
                "format-9"
            })
    void aDataFolderOpensWholeAndGoesOnWorking(String name) throws Exception {
        Path fixtures = unpack(name).getParent();

        for (int start = 0; start < 2; start++) {
            try (Server _ = TestServers.serving(data, HOST)) {
                assertThat(asRoot(
                                        "shell",
                                        HOST,
                                        "-f",
                                        fixtures.resolve("queries.cql").toString())
                                .succeeds())
                        .isEqualTo(Files.readString(fixtures.resolve("answers.txt")));
                asRoot("admin", "-h", HOST, "verify").succeeds();
                asRoot("admin", "-h", HOST, "compact").succeeds();
                asRoot("shell", HOST, "-e", "ALTER TABLE kept.lz4 WITH comment = '" + start + "'")
                        .succeeds();
            }
        }
    }

    @Test
    void storedRolesLogInAndHaveTheirRights() throws Exception {
        var _ = unpack("format-4");

        try (Server server = TestServers.serving(data, HOST)) {
            Map<String, String> reader = Map.of("RINGFORT_USERNAME", "reader", "RINGFORT_PASSWORD", "reader");
            new Invocation(reader, "", "shell", HOST, "-e", "SELECT k FROM kept.zstd; TRUNCATE kept.lz4").succeeds();
            new Invocation(reader, "", "shell", HOST, "-e", "TRUNCATE kept.zstd").failsWith(1, "no MODIFY permission");
            assertThat(server.node().roles().find("app").orElseThrow().owner())
                    .isEqualTo(new Role.Owner("Role app", "1"));
        }
    }

    @Test
    void storedKeysAreHonouredAndCountersGoOn() throws Exception {
        Path script = unpack("format-5").resolveSibling("keyed.cql");
        try (Server _ = TestServers.serving(data, HOST)) {
            assertThat(asRoot("shell", HOST, "-f", script).succeeds()).contains("True");
            assertThat(asRoot("shell", HOST, "-e", "UPDATE once.n SET n = n + 1000 WHERE k = 1; SELECT n FROM once.n")
                            .succeeds())
                    .contains("1111");
        }
    }

    @Test
    void storedIndexFilesFindTheirRows() throws Exception {
        var _ = unpack("format-7");
        try (Server server = TestServers.serving(data, HOST)) {
            assertThat(server.node().store().indexProgress()).hasSize(3).allMatch(IndexProgress::isComplete);
            for (String where : List.of("name = 'ÉMILE'", "year < 1800", "tags CONTAINS 'old'")) {
                assertThat(asRoot("shell", HOST, "-e", "SELECT name FROM found.books WHERE " + where)
                                .succeeds())
                        .contains("Émile", "(1 row");
            }
        }
    }

    @Test
    void storedViewsGoOnFollowingTheirTableAndGroupsHold() throws Exception {
        var _ = unpack("format-8");
        try (Server server = TestServers.serving(data, HOST)) {
            String owls = "SELECT id, score FROM seen.by_team WHERE team = 'owls'";
            assertThat(asRoot("shell", HOST, "--query-consistency", "weakconsistency", "-e", owls + ";" + owls)
                            .succeeds())
                    .contains("(1 row", "From the results cache");
            assertThat(asRoot(
                                    "shell",
                                    HOST,
                                    "-e",
                                    "UPDATE seen.players SET team = 'owls' WHERE league = 'north' AND id IN (0, 2); "
                                            + owls + "; SELECT * FROM seen.by_id")
                            .succeeds())
                    .containsSubsequence("30", "30", "(2 rows", "(3 rows");
            assertThat(server.joined().join().metadata().workloads().listing("reader"))
                    .contains(new WorkloadGroup(
                            "dashboards",
                            QueryConsistency.WEAK_BY_QUERY,
                            Duration.ofSeconds(30),
                            new TreeSet<>(Set.of("ALL")),
                            new TreeSet<>(Set.of("reader")),
                            false));
        }
    }

    @Test
    void aStoredBackupIsRestoredWhole() throws Exception {
        Path backup = Path.of(getClass().getResource("/folders/backup-1").toURI());
        try (Server _ = TestServers.serving(data, HOST)) {
            Invocation.ringfort("admin", "-h", HOST, "restore", backup, "kept").succeeds();
            assertThat(asRoot("shell", HOST, "-f", backup.resolveSibling("queries.cql"))
                            .succeeds())
                    .isEqualTo(Files.readString(backup.resolveSibling("answers.txt")));
        }
    }

    private Path unpack(String name) throws Exception {
        Path fixture = Path.of(getClass().getResource("/folders/" + name).toURI());
        try (Stream<Path> files = Files.walk(fixture)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, data.resolve(fixture.relativize(file)));
            }
        }
        return fixture;
    }

    /** A node without roles asks for no login. */
    private static Invocation asRoot(Object... arguments) {
        return new Invocation(ROOT, "", arguments);
    }
}
