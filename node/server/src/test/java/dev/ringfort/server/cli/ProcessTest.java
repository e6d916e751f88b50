package dev.ringfort.server.cli;

import static dev.ringfort.server.cli.Invocation.ringfort;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ringfort.core.port.LocalDisk;
import dev.ringfort.server.node.TestServers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/** What only a process of its own can show: signals, exit codes and locks between processes. */
@Timeout(180)
class ProcessTest {
    private static final String ADDRESS = "127.0.125.71";

    @TempDir
    Path folder;

    private Process process;

    @AfterEach
    void end() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }

    @Test
    void sigtermEndsALocalClusterCleanlyAndRemovesItsTemporaryFolder() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        start(
                "-Djava.io.tmpdir=" + temporary,
                Main.class.getName(),
                "dev",
                "--listen",
                ADDRESS,
                "--datacenters",
                "a:1");
        await().atMost(TestServers.PATIENCE)
                .untilAsserted(() -> assertThat(output()).contains("Ctrl-C"));
        Path data = new LocalDisk().list(temporary).getFirst().resolve("node1");
        ringfort("node", "--data", data, "--listen", "127.0.125.72").failsWith(1, "is in use");

        process.destroy();

        assertThat(process.waitFor()).isZero();
        assertThat(output()).startsWith("Ringfort ").endsWith("Ctrl-C stops the cluster.\n");
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aNodeLogsJsonWithItsSlowQueriesButNotTheirValues() throws Exception {
        String address = "127.0.153.21";
        start(
                Main.class.getName(),
                "node",
                "--data=" + folder.resolve("data"),
                "--listen=" + address,
                "--log-format=json",
                "--slow-query-millis=1");
        await().atMost(TestServers.PATIENCE).until(() -> Invocation.isOpen(address, 9042));

        await().atMost(TestServers.PATIENCE).untilAsserted(() -> {
            ringfort(
                            "shell",
                            address,
                            "-e",
                            "CREATE KEYSPACE IF NOT EXISTS ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}; CREATE TABLE IF NOT EXISTS ks.t (k text PRIMARY KEY); INSERT INTO ks.t (k) VALUES ('secret') IF NOT EXISTS")
                    .succeeds();
            assertThat(output()).contains("\"statement\":\"INSERT INTO ks.t (k) VALUES (?) IF NOT EXISTS\"");
        });
        assertThat(output()).doesNotContain("secret");
        assertThat(output().lines()).allMatch(line -> line.startsWith("{\"time\":"));
    }

    @Test
    void runningOutOfDirectMemoryEndsTheProcessEvenIfTheErrorIsCaught() throws Exception {
        start("-XX:MaxDirectMemorySize=1m", Greedy.class.getName());

        assertThat(process.waitFor()).isEqualTo(3);
        assertThat(output()).contains("OutOfMemoryError");
    }

    /** Does what an event loop does with an error. */
    static final class Greedy {
        private Greedy() {}

        public static void main(String[] arguments) {
            Logs.install();
            try {
                ByteBuffer.allocateDirect(2 << 20).put((byte) 0);
            } catch (OutOfMemoryError e) {
                LoggerFactory.getLogger(Greedy.class).error("A task failed.", new CompletionException(e));
            }
        }
    }

    private void start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
    }

    private String output() throws IOException {
        return Files.readString(folder.resolve("output"));
    }
}
