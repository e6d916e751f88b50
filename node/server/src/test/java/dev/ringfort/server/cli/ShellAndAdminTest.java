package dev.ringfort.server.cli;

import static dev.ringfort.server.cli.Invocation.ringfort;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.TestServers;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellAndAdminTest {
    private static final String HOST = "127.0.125.61";

    private static Server server;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = TestServers.serving(data, HOST);
        String create = "CREATE KEYSPACE app WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};"
                + "CREATE TABLE app.t (k int, c int, v text, PRIMARY KEY (k, c))";
        ringfort("shell", HOST, "-e", create).succeeds();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void valuesAreShownAsCqlshShowsThem() {
        String shown = shell("""
                CREATE TABLE kinds (k boolean PRIMARY KEY, b blob, d date, f float, i inet, n int, s timestamp, t time);
                INSERT INTO kinds (k, b, d, f, i, s, t)
                VALUES (true, 0xCAFE, '2024-02-29', 0.1, '::1', '2024-02-29 13:00:00.5+0100', '08:00:00');
                SELECT * FROM kinds""").succeeds();

        assertThat(shown).isEqualTo("""

                 k    | b      | d          | f   | i   | n    | s                               | t
                ------+--------+------------+-----+-----+------+---------------------------------+--------------------
                 True | 0xcafe | 2024-02-29 | 0.1 | ::1 | null | 2024-02-29 12:00:00.500000+0000 | 08:00:00.000000000

                (1 rows)
                """);
    }

    @Test
    void valuesWithPartsAreShownAsCqlshShowsThem() {
        String shown = shell("""
                CREATE TYPE place (street text, zip int);
                CREATE TABLE parts (k int PRIMARY KEY, l list<text>, m map<int, frozen<place>>, s set<inet>,
                                    t tuple<int, date>, v vector<float, 2>);
                INSERT INTO parts (k, l, m, s, t, v)
                VALUES (1, ['it''s'], {2: {street: 'x'}}, {'::1'}, (3, '2020-01-02'), [1.5, 2]);
                SELECT * FROM parts""").succeeds();

        assertThat(shown)
                .contains(" 1 | ['it''s'] | {2: {street: 'x', zip: null}} | {'::1'} | (3, 2020-01-02) | [1.5, 2]\n");
    }

    @Test
    void aDescriptionIsTextThatCanBeRunAgain() {
        shell("CREATE TABLE described (k int PRIMARY KEY) WITH comment = 'a\\b\n\tc'")
                .succeeds();

        String described = shell("DESC described").succeeds();
        shell("DROP TABLE described;" + described).succeeds();

        assertThat(described)
                .startsWith("\nCREATE TABLE app.described (\n    k int PRIMARY KEY\n")
                .contains("'a\\b\n\tc'");
        assertThat(shell("DESCRIBE TABLE described;").succeeds()).isEqualTo(described);
        assertThat(shell("DESCRIBE TABLES\nDESCRIBE KEYSPACES\nDESCRIBE CLUSTER")
                        .succeeds())
                .contains("Keyspace app\n------------\n", "\ndescribed\n", "\nsystem_schema\n", "\nCluster: Test\n");
    }

    @Test
    void aTraceFollowsEachAnswerWhileTracingIsOn() {
        String shown = shell("TRACING ON\nSELECT * FROM t WHERE k = 9;\nTRACING OFF\nSELECT * FROM t WHERE k = 9")
                .succeeds();

        assertThat(shown)
                .containsOnlyOnce("Tracing session: ")
                .containsSubsequence(
                        "(0 rows)",
                        "Execute CQL3 query",
                        "of app.t at ONE",
                        HOST,
                        "Request complete",
                        "Tracing is off.");
        shell("TRACING MAYBE").failsWith(1, "TRACING takes ON or OFF");
    }

    @Test
    void cqlshsOtherCommandsAreRefusedByName() {
        shell("EXPAND ON\nSELECT * FROM t").failsWith(1, "EXPAND is a command of cqlsh");
    }

    @Test
    void aWarningGoesToStandardErrorAndIsNoFailure() {
        String inserts = IntStream.range(100, 120)
                .mapToObj(k -> "INSERT INTO t (k, c) VALUES (" + k + ", 1);")
                .collect(Collectors.joining());

        Invocation batch = shell("BEGIN UNLOGGED BATCH " + inserts + " APPLY BATCH");

        assertThat(batch.exitCode()).isZero();
        assertThat(batch.err()).startsWith("Warning: Unlogged batch").hasLineCount(1);
    }

    @Test
    void aScriptSavedOnWindowsRunsWhole() throws IOException {
        String script = (char) 0xfeff + """
                -- it's a script; with a comment
                USE app;
                BEGIN BATCH
                  INSERT INTO t (k, c, v) VALUES (1, 1, 'é;');
                  INSERT INTO t (k, c, v) VALUES (1, 2, $$it's
                two$$);
                APPLY BATCH;
                SELECT v FROM t WHERE k = 1""";
        Path file = Files.writeString(folder.resolve("script.cql"), script.replace("\n", "\r\n"));

        assertThat(ringfort("shell", HOST, "-f", file).succeeds()).contains(" é;\n", " it's\\ntwo\n", "(2 rows)");
    }

    @Test
    void pipedInputIsPagedThroughWithoutWaiting() {
        String inserts = IntStream.range(0, 7)
                .mapToObj(c -> "INSERT INTO app.t (k, c) VALUES (2, " + c + ");\n")
                .collect(Collectors.joining());
        String input = inserts + "PAGING 2\nSELECT c FROM app.t WHERE k = 2;\nEXIT\nnonsense;";

        assertThat(new Invocation(Map.of(), input, "shell", HOST).succeeds())
                .endsWith(" c\n---\n 0\n 1\n 2\n 3\n 4\n 5\n 6\n\n(7 rows)\n");
    }

    @Test
    void aScriptStopsAtItsFirstErrorUnlessToldOtherwise() {
        String script = "\n\nSELECT * FROM missing;\nINSERT INTO t (k, c) VALUES (3, 1);";

        shell(script).failsWith(1, "-e:3: InvalidRequest: ", "missing");
        assertThat(shell("SELECT * FROM t WHERE k = 3").succeeds()).contains("(0 rows)");

        ringfort("shell", HOST, "-k", "app", "--continue-on-error", "-e", script)
                .failsWith(1, "-e:3: ");
        assertThat(shell("SELECT * FROM t WHERE k = 3").succeeds()).contains("(1 rows)");
    }

    @Test
    void aSyntaxErrorIsPlacedOnItsOwnLineOfTheScript() {
        shell("USE app;\nSELECT *\nFROM t\nWHERE = 1;").failsWith(1, "-e:4: SyntaxError: ");
    }

    @Test
    void aStringThatNeverEndsIsNotSent() {
        shell("USE app;\nINSERT INTO t (k, c, v) VALUES (4, 1, 'open);\n").failsWith(1, "-e:2: the string that begins");
    }

    @Test
    void aFileThatIsMissingOrNotUtf8IsNamed() throws IOException {
        Path file = folder.resolve("latin.cql");
        ringfort("shell", HOST, "-f", file).failsWith(1, file + ": there is no such file");

        Files.writeString(file, "USE app;\nINSERT INTO t (k, c, v) VALUES (5, 1, 'é');", StandardCharsets.ISO_8859_1);
        ringfort("shell", HOST, "-f", file).failsWith(1, "latin.cql:2: this line is not UTF-8");
    }

    @Test
    void theConsistencyLevelReachesTheNode() {
        assertThat(shell("consistency local_quorum\nCONSISTENCY").succeeds()).contains("level is LOCAL_QUORUM");
        shell("CONSISTENCY TWO\nSELECT * FROM t WHERE k = 1").failsWith(1, "-e:2: Unavailable: ", "TWO");
        shell("CONSISTENCY MOST").failsWith(1, "'MOST' is not a consistency level");
    }

    @Test
    void flushAndCompactWorkOnTheNamedTables() {
        shell("CREATE TABLE flushed (k int PRIMARY KEY)").succeeds();
        ringfort("admin", "-h", HOST, "flush").succeeds();
        long before = sstables();
        for (int k = 0; k < 2; k++) {
            shell("INSERT INTO flushed (k) VALUES (0)").succeeds();
            ringfort("admin", "-h", HOST, "flush", "app", "flushed").succeeds();
        }
        assertThat(sstables()).isEqualTo(before + 2);

        ringfort("admin", "compact", "-h", HOST, "app", "flushed").succeeds();
        assertThat(sstables()).isEqualTo(before + 1);
    }

    @Test
    void anUnknownKeyspaceOrTableIsNamed() {
        ringfort("admin", "-h", HOST, "flush", "nope").failsWith(1, "no keyspace 'nope'");
        ringfort("admin", "-h", HOST, "compact", "app", "t", "nope").failsWith(1, "no table 'nope'");
        ringfort("admin", "-h", HOST, "status", "nope").failsWith(1, "no keyspace 'nope'");
    }

    @Test
    void statusIsLaidOutAsNodetoolDoes() {
        assertThat(ringfort("admin", "-h", HOST, "status").succeeds())
                .startsWith("Datacenter: datacenter1\n=======================\nStatus=Up/Down\n")
                .containsPattern("\n--  Address +Load +Tokens  Owns +Host ID +Rack\n")
                .containsPattern("\nUN  " + HOST + "  [\\d.]+ \\w+ +16 +100.0%  "
                        + server.node().id() + "  rack1\n");
    }

    private static long sstables() {
        return server.node().store().stats().sstables();
    }

    private static Invocation shell(String statements) {
        return ringfort("shell", HOST, "-k", "app", "-e", statements);
    }
}
