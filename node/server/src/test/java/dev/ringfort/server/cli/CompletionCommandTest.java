package dev.ringfort.server.cli;

import static dev.ringfort.server.cli.Invocation.ringfort;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class CompletionCommandTest {
    private static final String PRESS_TAB = """
            source "$1"
            COMP_LINE=$2 COMP_WORDS=($2)
            COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _complete_ringfort
            echo "${COMPREPLY[@]}"
            """;

    @ParameterizedTest
    @CsvSource({"ringfort sh, shell", "ringfort node --li, --listen", "ringfort admin decom, decommission"})
    void bashCompletesCommandsVerbsAndOptions(String typed, String word, @TempDir Path folder) throws Exception {
        Path script = Files.writeString(
                folder.resolve("completion"), ringfort("completion").succeeds());

        Process bash = new ProcessBuilder("bash", "-c", PRESS_TAB, "bash", script.toString(), typed).start();

        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).strip())
                .isEqualTo(word);
    }
}
