package dev.ringfort.server.recorded;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.Ports;
import dev.ringfort.admin.TableSelection;
import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.TestServers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the files in {@code recorded} against a whole node, whose rows are partly on disk and partly in memory. */
final class RecordedAnswersTest {
    private static final int FLUSH_EVERY = 17;
    private static final int COMPACT_EVERY = 61;

    private static Server server;
    private static AdminClient admin;

    @BeforeAll
    static void start(@TempDir Path folder) {
        admin = new AdminClient();
        server = TestServers.serving(folder, "127.0.136.10");
    }

    @AfterAll
    static void stop() {
        admin.close();
        server.close();
    }

    static List<Path> scripts() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/recorded"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void everyStatementGetsTheAnswerThatCassandraGave(Path file) throws IOException, AdminException {
        var softly = new SoftAssertions();
        var api = new InetSocketAddress(server.address(), Ports.ADMIN);
        try (var player = new Player(server.address())) {
            int position = 0;
            for (Script.Entry entry : Script.read(file).entries()) {
                if (entry.command().isEmpty()) {
                    continue;
                }
                String command = entry.command().orElseThrow();
                position++;
                if (command.equals("@ flush") || position % FLUSH_EVERY == 0) {
                    admin.flush(api, TableSelection.ALL);
                }
                if (command.equals("@ compact") || position % COMPACT_EVERY == 0) {
                    admin.compact(api, TableSelection.ALL);
                }
                softly.assertThat(String.join("\n", player.play(command)))
                        .as("%s: %s", file.getFileName(), command)
                        .isEqualTo(String.join("\n", entry.answer()));
            }
        }
        softly.assertAll();
    }
}
