package dev.ringfort.server.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.admin.ClientSecurity;
import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.TestServers;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class PromptTest {
    private static final String ADDRESS = "127.0.125.21";

    @Test
    void aUserTypesOverSeveralLinesPagesSurvivesAnErrorAndKeepsAHistory(@TempDir Path folder) throws IOException {
        String typed = """
                CREATE KEYSPACE app WITH replication =
                  {'class': 'SimpleStrategy', 'replication_factor': 1};
                USE app; CREATE TABLE t (k int, c text, PRIMARY KEY (k, c));
                INSERT INTO t (k, c) VALUES (1, 'a!!\\b'); INSERT INTO t (k, c) VALUES (1, 'second');
                INSERT INTO t (k, c) VALUES (1, 'third');
                SELECT nothing FROM t;
                CREATE ROLE ann WITH PASSWORD = 'hunter2';
                PAGING 1
                SELECT c FROM t;
                 qEXIT
                """;
        var screen = new ByteArrayOutputStream();
        Path history = folder.resolve("home/history");

        try (Server _ = TestServers.serving(folder.resolve("data"), ADDRESS);
                var connection = new Connection(new InetSocketAddress(ADDRESS, 9042), ClientSecurity.NONE, null);
                var terminal = new DumbTerminal(new ByteArrayInputStream(typed.getBytes(UTF_8)), screen)) {
            new Prompt(connection, terminal).converse(history);
        }

        assertThat(screen.toString(UTF_8))
                .containsSubsequence(
                        "ringfort:app> ",
                        "InvalidRequest",
                        " a!!\\\\b\n",
                        "more",
                        " second\n",
                        "more",
                        "(2 rows; stopped before the end)");
        assertThat(history)
                .content()
                .contains("replication =\\n  {'class'", "SELECT c FROM t;")
                .doesNotContain("hunter2");
    }
}
