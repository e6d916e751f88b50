package dev.ringfort.server.cli;

import static dev.ringfort.server.cli.Invocation.ringfort;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ringfort.core.port.LocalDisk;
import dev.ringfort.server.node.FolderLock;
import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.TestServers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeCommandTest {
    private static final String FIRST = "127.0.125.41";
    private static final String SECOND = "127.0.125.42";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {9042, 7000, 7080, 9180})
    void aPortInUseIsFoundBeforeAnythingIsFounded(int port) throws IOException {
        try (var _ = new ServerSocket(port, 1, InetAddress.ofLiteral(FIRST))) {
            node(folder, FIRST).failsWith(1, FIRST + ":" + port, "in use");
        }

        assertThat(new LocalDisk().list(folder)).containsExactly(folder.resolve(FolderLock.FILE));
    }

    @Test
    void anAddressOfAnotherMachineIsRefused(@TempDir Path keys) {
        Invocation.ringfort("credentials", keys).succeeds();

        Invocation.ringfort("node", "--data", folder, "--listen", "192.0.2.1", "--credentials", keys)
                .failsWith(1, "192.0.2.1", "not an address of this machine");

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFolderThatCannotBeWrittenIsRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("notes"), "mine");

        node(file, FIRST).failsWith(1, file + " is not a folder");
        node(file.resolve("data"), FIRST).failsWith(1, "Cannot use the data folder " + file.resolve("data"));
        assertThat(file).hasContent("mine");
    }

    @Test
    void aFolderInUseIsRefusedAndItsNodeServesOn() {
        try (Invocation _ = node(folder, FIRST).serving(FIRST)) {
            node(folder, SECOND).failsWith(1, folder + " is in use");

            assertThat(ringfort("admin", "-h", FIRST, "status").succeeds()).contains("UN  " + FIRST);
        }
    }

    @Test
    void aFolderFromAnotherClusterIsRefusedAndStillOpensAfterwards() {
        Path foreign = folder.resolve("foreign");
        String hostId;
        try (Server server = TestServers.serving(foreign, SECOND)) {
            hostId = server.node().id().toString();
        }

        try (Invocation _ = node(folder.resolve("own"), FIRST).serving(FIRST)) {
            ringfort("node", "--data", foreign, "--listen", SECOND, "--seeds", FIRST)
                    .failsWith(1, "cluster");
        }
        ringfort("node", "--data", foreign, "--listen", SECOND, "--datacenter", "moon")
                .failsWith(1, "moon");

        try (Invocation _ = node(foreign, SECOND).serving(SECOND)) {
            assertThat(ringfort("admin", "-h", SECOND, "status").succeeds()).contains(hostId);
        }
    }

    @Test
    void aNodeWhoseSeedsNeverAnswerOpensNoCqlPortAndStopsWhenAsked() {
        try (Invocation _ = ringfort("node", "--data", folder, "--listen", FIRST, "--seeds", SECOND)) {
            await().atMost(TestServers.PATIENCE).until(() -> Invocation.isOpen(FIRST, 7080));

            ringfort("admin", "-h", FIRST, "status").failsWith(1, "not a member of a cluster");
            assertThat(Invocation.isOpen(FIRST, 9042)).isFalse();
        }
    }

    private static Invocation node(Path data, String address) {
        return ringfort("node", "--data", data, "--listen", address, "--memory", "256Mi");
    }
}
