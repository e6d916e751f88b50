package dev.ringfort.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.node.NodeSettings;
import dev.ringfort.server.node.Security;
import dev.ringfort.server.node.ServerSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeOptionsTest {
    private static final String REQUIRED = "data: /var/db\nlisten: 127.0.125.31\n";

    @TempDir
    Path folder;

    @Test
    void everyOptionIsAlsoAVariableAndAKey() throws IOException {
        Map<String, String> values = Map.ofEntries(
                Map.entry("data", "/var/db"),
                Map.entry("listen", "127.0.125.31"),
                Map.entry("seeds", "a.example, ::1"),
                Map.entry("datacenter", "dc_East"),
                Map.entry("rack", "r2"),
                Map.entry("cluster-name", "Shop ${HOME}"),
                Map.entry("memory", "1Gi"),
                Map.entry("replace", "127.0.125.9"),
                Map.entry("stream-throughput", "20Mi"),
                Map.entry("instance", "pod-7"),
                Map.entry("slow-query-millis", "50"),
                Map.entry("log-format", "JSON"),
                Map.entry("also-loopback", "true"),
                Map.entry("await-restore", "true"),
                Map.entry("await-enrollment", "true"));
        var node = new NodeSettings(
                Path.of("/var/db"),
                "Shop ${HOME}",
                "dc_East",
                "r2",
                List.of("a.example", "::1"),
                true,
                "127.0.125.9",
                20 << 20,
                Memory.parse("1Gi").store(1));
        var expected = new ServerSettings(
                "node",
                "pod-7",
                InetAddress.ofLiteral("127.0.125.31"),
                true,
                Runtime.getRuntime().availableProcessors(),
                Duration.ofMillis(50),
                true,
                Security.NONE,
                node);
        List<String> options = new ArrayList<>();
        Map<String, String> variables = new HashMap<>();
        var yaml = new StringBuilder();
        values.forEach((name, value) -> {
            options.add(value.equals("true") ? "--" + name : "--" + name + "=" + value);
            variables.put("RINGFORT_" + name.toUpperCase(Locale.ROOT).replace('-', '_'), value);
            yaml.append(name).append(": ").append(value).append('\n');
        });

        assertThat(settings(Map.of(), options.toArray(String[]::new))).isEqualTo(expected);
        assertThat(settings(variables)).isEqualTo(expected);
        assertThat(settings(Map.of("RINGFORT_CONFIG", config(yaml.toString())))).isEqualTo(expected);
    }

    @Test
    void theCommandLineOutranksVariablesWhichOutrankTheFile() throws IOException {
        String file = config(REQUIRED + "rack: file\ndatacenter: file\ncluster-name: file\nalso-loopback: true");
        var variables =
                Map.of("RINGFORT_RACK", "variable", "RINGFORT_DATACENTER", "variable", "RINGFORT_CLUSTER_NAME", "");

        ServerSettings settings = settings(variables, "--config", file, "--rack", "typed", "--also-loopback=false");

        assertThat(settings.node().rack()).isEqualTo("typed");
        assertThat(settings.node().datacenter()).isEqualTo("variable");
        assertThat(settings.node().clusterName()).isEqualTo("file");
        assertThat(settings.alsoLoopback()).isFalse();
    }

    @Test
    void aFileSavedOnWindowsKeepsTheSpellingOfItsValues() throws IOException {
        String yaml = (char) 0xfeff + "---\n" + REQUIRED + "rack: 010 # why\ndatacenter: no\nseeds:\n- a\n- b\n";

        NodeSettings node = settings(Map.of(), "--config", config(yaml.replace("\n", "\r\n")))
                .node();

        assertThat(node.rack()).isEqualTo("010");
        assertThat(node.datacenter()).isEqualTo("no");
        assertThat(node.seeds()).containsExactly("a", "b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            seed: a            | node.yaml:3: unknown key 'seed'
            data: /other       | node.yaml:3: 'data' is given twice
            seeds:             | node.yaml:3: 'seeds' has no value
            rack: [a, b]       | node.yaml:3: 'rack' takes a plain value
            rack: a\u00a0b     | node.yaml:3: rack: 'a\u00a0b' holds a no-break
            rack: *a           | node.yaml:3: 'rack' takes a plain value
            memory: 1 banana   | node.yaml:3: memory: '1 banana' is not a size
            also-loopback: sure | node.yaml:3: also-loopback: 'sure' is neither true nor false
            rack: a: b         | node.yaml:3: not valid YAML
            ---\\nrack: a      | node.yaml:4: expected one document
            """)
    void aWrongFileIsNamedWithItsLine(String line, String message) throws IOException {
        String file = config(REQUIRED + line.replace("\\n", "\n"));

        assertThatThrownBy(() -> settings(Map.of(), "--config", file)).hasMessageContaining(message);
    }

    @Test
    void aWrongVariableIsNamed() {
        new Invocation(Map.of("RINGFORT_MEMORY", "lots"), "", "node", "--data", folder, "--listen", "127.0.125.31")
                .failsWith(2, "RINGFORT_MEMORY: 'lots'");
    }

    @Test
    void theHeapFollowsTheMemoryFromEverySource() throws IOException {
        String heap = "-Xmx" + (Memory.parse("3Gi").heap() >> 20) + "m";

        assertThat(JvmOptions.forCommand(Map.of(), "node", "--memory", "3Gi")).contains(heap);
        assertThat(JvmOptions.forCommand(Map.of("RINGFORT_MEMORY", "3072Mi"), "dev"))
                .contains(heap);
        assertThat(JvmOptions.forCommand(Map.of(), "node", "--config", config("memory: 3 GiB")))
                .contains(heap);
        assertThat(JvmOptions.forCommand(Map.of(), "node", "--memory", "lots")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"256Mi, 268435456", "1.5Gi, 1610612736", "4G, 4000000000", "536870912, 536870912", "1Ti, 1099511627776"
    })
    void heapAndOffHeapStayWithinTheMemory(String size, long bytes) {
        Memory memory = Memory.parse(size);

        assertThat(memory.bytes()).isEqualTo(bytes);
        assertThat(memory.heap() + memory.offHeap()).isLessThan(bytes);
        assertThat(memory.store(1)).isPositive().isLessThan(memory.offHeap());
    }

    private String config(String yaml) throws IOException {
        return Files.writeString(folder.resolve("node.yaml"), yaml).toString();
    }

    private static ServerSettings settings(Map<String, String> variables, String... options) {
        return JvmOptions.parsed(new NodeCommand(Surroundings.silent(variables)), options)
                .settings();
    }
}
