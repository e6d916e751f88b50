package dev.ringfort.server.cli;

import static dev.ringfort.server.cli.Invocation.ringfort;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.TestServers;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecoverMetadataCommandTest {
    private static final String SURVIVOR = "127.0.125.91";
    private static final String LOST = "127.0.125.92";

    @Test
    void statusShowsTheLostQuorumAndTheVerbFormsAnotherThatTheOldVoterCannotRejoin(@TempDir Path folder) {
        Path lost = folder.resolve("lost");
        try (Server survivor = TestServers.serving(folder.resolve("survivor"), SURVIVOR)) {
            try (Server _ = TestServers.serving(lost, LOST, SURVIVOR)) {
                await().atMost(TestServers.PATIENCE)
                        .until(() -> status().endsWith("voters " + SURVIVOR + ", " + LOST + "\n"));
                // Once this is committed, so is the second vote.
                createKeyspace("before");
                ringfort("admin", "-h", SURVIVOR, "recover-metadata").failsWith(1, "nothing to recover", LOST);
            }
            await().atMost(TestServers.PATIENCE).until(() -> status().contains(LOST + " (down)"));
            assertThat(status()).contains("quorum is down", "recover-metadata");
            var base = survivor.joined().join().metadata().epoch();

            assertThat(ringfort("admin", "-h", SURVIVOR, "recover-metadata").succeeds())
                    .startsWith("Formed generation 2 of the metadata from the newest copy: epoch " + base + ", on "
                            + SURVIVOR)
                    .contains("New voters:   " + SURVIVOR + "\n", "Lost voters:  " + LOST + "\n");

            createKeyspace("after");
            assertThat(status()).contains("DN  " + LOST).endsWith("voters " + SURVIVOR + "\n");
            ringfort("node", "--data", lost, "--listen", LOST).failsWith(1, "is retired", "empty data folder");
        }
        ringfort("node", "--data", lost, "--listen", LOST).failsWith(1, "is retired");
    }

    private static void createKeyspace(String name) {
        ringfort(
                        "shell",
                        SURVIVOR,
                        "-e",
                        "CREATE KEYSPACE " + name
                                + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}")
                .succeeds();
    }

    private static String status() {
        return ringfort("admin", "-h", SURVIVOR, "status").succeeds();
    }
}
