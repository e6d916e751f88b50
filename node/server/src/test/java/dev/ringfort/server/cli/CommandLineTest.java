package dev.ringfort.server.cli;

import static dev.ringfort.server.cli.Invocation.ringfort;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.server.node.Release;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "dev ", "node ", "shell ", "admin ", "admin status ", "admin flush ", "admin compact "})
    void everyCommandExplainsItself(String command) {
        assertThat(ringfort((Object[]) (command + "--help").split(" ")).succeeds())
                .startsWith("Usage: ringfort " + command);
    }

    @Test
    void withoutArgumentsTheCommandsAreListed() {
        Invocation bare = ringfort();

        assertThat(bare.exitCode()).isEqualTo(2);
        assertThat(bare.err()).contains("dev", "node", "shell", "admin");
    }

    @Test
    void theVersionIsShown() {
        assertThat(ringfort("--version").succeeds()).isEqualTo("Ringfort " + Release.VERSION + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            nod                                                    | did you mean node
            node --lisen 127.0.125.31                              | did you mean --listen
            node --data                                            | Missing required parameter for option '--data'
            node --listen 127.0.125.31                             | --data is missing
            node --data DIR                                        | --listen is missing
            node --data DIR --listen 0.0.0.0                       | it cannot be 0.0.0.0
            node --data DIR --listen ::                            | it cannot be ::
            node --data DIR --listen 127.0.125.31:9042             | leave out the port
            node --data DIR --listen 127.0.125                     | '127.0.125' is not a host name or an address
            node --data DIR --listen 127.0.125.31 --seeds a,,b     | --seeds: '' is not a host name
            node --data DIR --listen 127.0.125.31 --memory lots    | --memory: 'lots' is not a size
            node --data DIR --listen 127.0.125.31 --memory 512     | less than the 256Mi
            node --data DIR --listen 127.0.125.31 --rack=          | --rack: a name has
            node --data DIR --listen 127.0.125.31 --log-level loud | 'loud' is none of
            node --data=~/db --listen 127.0.125.31                 | only a shell expands
            node --config DIR                                      | there is no such file
            dev --data DIR --datacenters east                      | 'east' is not a datacenter and its number of nodes
            dev --data DIR --datacenters east:0                    | 'east:0' is not
            dev --data DIR --datacenters east:1,east:2             | east is named twice
            dev --data DIR --datacenters east:999                  | at most 32 nodes
            dev --data DIR --memory 256Mi                          | too little for 3 nodes
            dev --data DIR --listen 192.0.2.1                      | listens on 127.x.x.x
            shell 127.0.125.31 -e a -f b                           | either -e or -f
            shell 127.0.125.31 99999                               | '99999' is not a port
            admin                                                  | Missing required subcommand
            admin stats                                            | status
            """)
    void wrongUseGetsOneLineAndTouchesNothing(String line, String cause, @TempDir Path folder) {
        Stream<Object> words =
                Arrays.stream(line.split(" ")).map(word -> word.equals("DIR") ? folder.resolve("d") : word);

        ringfort(words.toArray()).failsWith(2, cause);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aNodeThatIsNotThereIsNamed() {
        ringfort("shell", "127.0.125.31", "-e", "USE a").failsWith(1, "cannot connect to 127.0.125.31:9042");
        ringfort("admin", "-h", "127.0.125.31", "status").failsWith(1, "cannot connect to 127.0.125.31:7080");
    }
}
