package dev.ringfort.server.cli;

import static dev.ringfort.server.cli.Invocation.ringfort;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.TestServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What an earlier release stored must open in this one. Each folder is that of a node which was killed with the same
 * data: in its SSTables and its log, or for format 3 as received from a node that has left. They are never changed; a new format adds one.
 */
class DataFolderFormatsTest {
    private static final String HOST = "127.0.125.71";

    @ParameterizedTest
    @ValueSource(strings = {"format-1", "format-2", "format-3"})
    void aDataFolderOpensWholeAndGoesOnWorking(String name, @TempDir Path data) throws Exception {
        Path fixtures = Path.of(getClass().getResource("/folders").toURI());
        Path fixture = fixtures.resolve(name);
        try (Stream<Path> files = Files.walk(fixture)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, data.resolve(fixture.relativize(file)));
            }
        }

        for (int start = 0; start < 2; start++) {
            try (Server _ = TestServers.serving(data, HOST)) {
                assertThat(ringfort(
                                        "shell",
                                        HOST,
                                        "-f",
                                        fixtures.resolve("queries.cql").toString())
                                .succeeds())
                        .isEqualTo(Files.readString(fixtures.resolve("answers.txt")));
                ringfort("admin", "-h", HOST, "verify").succeeds();
                ringfort("admin", "-h", HOST, "compact").succeeds();
                ringfort("shell", HOST, "-e", "ALTER TABLE kept.lz4 WITH comment = '" + start + "'")
                        .succeeds();
            }
        }
    }
}
