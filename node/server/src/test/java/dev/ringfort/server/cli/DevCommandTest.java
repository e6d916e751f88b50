package dev.ringfort.server.cli;

import static dev.ringfort.server.cli.Invocation.ringfort;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.port.LocalDisk;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DevCommandTest {
    private static final String FIRST = "127.0.125.51";

    @TempDir
    Path folder;

    @Test
    void aKeptClusterComesBackWithItsLayoutAndItsRows() {
        Invocation dev = ringfort("dev", "--listen", FIRST, "--data", folder, "--datacenters", "east:2,west:1");
        try (Invocation _ = dev.serving(FIRST)) {
            ringfort("shell", FIRST, "-e", """
                    CREATE KEYSPACE app WITH replication = {'class': 'NetworkTopologyStrategy', 'east': 2, 'west': 1};
                    CREATE TABLE app.t (k text PRIMARY KEY);
                    CONSISTENCY ALL
                    INSERT INTO app.t (k) VALUES ('kept')""").succeedsWithWarnings();
            assertThat(ringfort("admin", "-h", FIRST, "status", "app").succeeds())
                    .containsSubsequence("Datacenter: east", "Owns (effective)", "UN  127.0.125.51", "100.0%")
                    .containsSubsequence("UN  127.0.125.52", "100.0%", "Datacenter: west", "UN  127.0.125.53");
            ringfort("dev", "--listen", "127.0.125.55", "--data", folder).failsWith(1, "is in use");
        }
        assertThat(dev.out()).contains("east: 127.0.125.51 127.0.125.52\n", "ringfort shell " + FIRST);

        ringfort("dev", "--listen", FIRST, "--data", folder, "--datacenters", "east:3")
                .failsWith(1, "holds a cluster of east:2,west:1, not east:3");
        ringfort("node", "--listen", FIRST, "--data", folder).failsWith(1, "holds a whole local cluster");

        try (Invocation _ = ringfort("dev", "--listen", FIRST, "--data", folder).serving(FIRST)) {
            assertThat(ringfort("shell", "127.0.125.53", "-e", "CONSISTENCY ALL; SELECT * FROM app.t")
                            .succeedsWithWarnings())
                    .contains(" kept\n");
        }
    }

    @Test
    void aFolderWithOtherFilesIsLeftAlone() throws IOException {
        Path notes = Files.writeString(folder.resolve("notes"), "mine");

        ringfort("dev", "--listen", FIRST, "--data", folder).failsWith(1, "neither empty nor");

        assertThat(new LocalDisk().list(folder)).containsExactly(notes);
    }

    @Test
    void aPortInUseOnALaterNodeStopsTheEarlierOnes() throws IOException {
        try (var _ = new ServerSocket(9042, 1, InetAddress.ofLiteral("127.0.125.53"))) {
            ringfort("dev", "--listen", FIRST).failsWith(1, "127.0.125.53:9042", "in use");
        }

        assertThat(Invocation.isOpen(FIRST, 7000)).isFalse();
    }
}
