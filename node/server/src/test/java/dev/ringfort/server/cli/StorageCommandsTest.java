package dev.ringfort.server.cli;

import static dev.ringfort.server.cli.Invocation.ringfort;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageCommandsTest {
    private static final String HOST = "127.0.125.72";

    @TempDir
    Path data;

    private Server server;

    @BeforeEach
    void start() {
        server = TestServers.serving(data, HOST);
        shell("""
                CREATE KEYSPACE app WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
                CREATE TABLE app.t (k int PRIMARY KEY, v text) WITH compression = {'class': 'ZstdCompressor'};
                CREATE TABLE app.idle (k int PRIMARY KEY);
                INSERT INTO app.t (k, v) VALUES (1, '%s')""".formatted("again ".repeat(1000))).succeeds();
        admin("flush").succeeds();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void tablestatsShowsWhatATablesOptionsHaveDone() {
        shell("SELECT k FROM app.t WHERE k = 1").succeeds();

        assertThat(admin("tablestats", "app.t").succeeds())
                .contains("Keyspace: app\n\t\tTable: t\n\t\tSSTable count: 1\n", "SSTable Compression Ratio: 0.0")
                .contains("Number of partitions (estimate): 1\n", "Local read count: 1\n", "SSTables per read: 1.000\n")
                .doesNotContain("idle");
        assertThat(admin("tablestats").succeeds()).contains("Total number of tables: 2", "Table: idle");
        assertThat(admin("compactionstats").succeeds()).isEqualTo("pending tasks: 0\n");
        admin("tablestats", "app.nope").failsWith(1, "no table 'nope'");
    }

    @Test
    void verifyNamesADamagedFileAndScrubAcceptsWhatNoReplicaHas() throws IOException {
        assertThat(admin("verify").succeeds()).isEqualTo("No damage was found.\n");
        Path file = data.resolve("store/sstables/0000000001.sst");
        byte[] bytes = Files.readAllBytes(file);
        bytes[5] ^= 1;
        Files.write(file, bytes);

        Invocation verify = admin("verify", "app");
        verify.failsWith(1, "Damage was found");
        assertThat(verify.out()).contains("app.t, tokens (", file.toString());
        assertThat(admin("tablestats").succeeds()).contains("Lost: app.t");
        shell("SELECT * FROM app.t WHERE k = 1").failsWith(1, "ReadFailure", "tablestats");

        assertThat(admin("scrub").succeeds()).contains(file.toString(), "served again");
        assertThat(shell("SELECT * FROM app.t").succeeds()).contains("(0 rows)");
        assertThat(admin("scrub").succeeds()).isEqualTo("Nothing had to be given up.\n");
    }

    @Test
    void repairSaysWhatItHasDoneForEachTable() {
        shell("INSERT INTO app.t (k) VALUES (2)").succeeds();

        assertThat(admin("repair", "-full", "app").succeeds())
                .contains("app.idle: repaired, 0 bytes compared, 0 bytes sent\n")
                .containsPattern("app.t: repaired, [\\d.]+ KiB compared");
        admin("repair", "app", "nope").failsWith(1, "no table 'nope'");
        admin("truncatehints").succeeds();
    }

    private static Invocation admin(String... arguments) {
        return ringfort(Stream.concat(Stream.of("admin", "-h", HOST), Stream.of(arguments))
                .toArray());
    }

    private static Invocation shell(String statements) {
        return ringfort("shell", HOST, "-e", statements);
    }
}
