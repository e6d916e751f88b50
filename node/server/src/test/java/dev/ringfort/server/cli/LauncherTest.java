package dev.ringfort.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code bin/ringfort} in a made-up checkout, where Java and Maven are scripts that show how they were called. */
@Timeout(120)
class LauncherTest {
    private static final FileTime LONG_AGO = FileTime.fromMillis(1_000_000_000_000L);

    @TempDir
    Path folder;

    private Path checkout;
    private Path launcher;

    @BeforeEach
    void makeCheckout() throws IOException {
        checkout = folder.toRealPath().resolve("my checkout");
        launcher = program(checkout.resolve("bin/ringfort"), Files.readString(Path.of("../../bin/ringfort")));
        for (String source : List.of("pom.xml", "node/server/pom.xml", "node/server/src/main/A.java")) {
            program(checkout.resolve(source), "");
        }
        try (Stream<Path> paths = Files.walk(checkout)) {
            for (Path path : paths.toList()) {
                Files.setLastModifiedTime(path, LONG_AGO);
            }
        }
        program(folder.resolve("jdk/release"), "JAVA_VERSION=\"25.0.1\"\n");
        program(folder.resolve("jdk/bin/javac"), "");
        program(folder.resolve("jdk/bin/java"), """
                #!/bin/sh
                case "$*" in *JvmOptions*) echo -Xmx1m -Xms1m ;; *) printf '%s\\n' "pid $$" "$@" ;; esac
                """);
        program(folder.resolve("tools/mvn"), """
                #!/bin/sh
                echo build | tee -a builds
                [ ! -e broken ] || exit 1
                to=node/server/target/ringfort
                mkdir -p $to/bin $to/lib && touch $to/lib/ringfort-server.jar && cp bin/ringfort $to/bin
                """);
    }

    @Test
    void itBecomesTheJvmAndPassesArgumentsAsTheyAre() throws Exception {
        Process process = start(launcher, "node", "two words", "*", "$HOME");

        assertThat(output(process))
                .startsWith("pid " + process.pid())
                .containsSubsequence("-Xmx1m", "-Xms1m", "-Dmine=1", "-jar")
                .endsWith("node", "two words", "*", "$HOME");
    }

    @Test
    void whatANodeWritesIsClosedToOtherUsers() throws Exception {
        program(folder.resolve("jdk/bin/java"), "#!/bin/sh\numask -S\n");
        assertThat(output(start(launcher, "node"))).singleElement().asString().endsWith("o=");
    }

    @Test
    void severalAtOnceBuildOnceAndAgainOnlyAfterAChange() throws Exception {
        for (Process process : List.of(start(launcher), start(launcher), start(launcher))) {
            assertThat(output(process)).contains("-jar");
        }
        assertThat(output(start(launcher))).contains("-jar");
        assertThat(checkout.resolve("builds")).content().hasLineCount(1);

        Files.setLastModifiedTime(checkout.resolve("node/server/target/ringfort/bin/ringfort"), LONG_AGO);
        Files.delete(checkout.resolve("node/server/src/main/A.java"));
        assertThat(output(start(launcher))).contains("-jar");
        assertThat(checkout.resolve("builds")).content().hasLineCount(2);
    }

    @Test
    void aFailedOrKilledBuildDoesNotHoldUpTheNext() throws Exception {
        Path broken = Files.createFile(checkout.resolve("broken"));
        Process failed = start(launcher);
        assertThat(failed.waitFor()).isEqualTo(1);
        assertThat(failed.errorReader(UTF_8).lines()).endsWith("ringfort: the build failed");

        Files.delete(broken);
        Files.createSymbolicLink(checkout.resolve("node/server/target/build.lock"), Path.of("" + failed.pid()));
        assertThat(output(start(launcher))).contains("-jar");
    }

    @Test
    void theDistributionIsFoundThroughALink() throws Exception {
        assertThat(output(start(launcher))).contains("-jar");
        Path installed = Files.move(checkout.resolve("node/server/target/ringfort"), checkout.resolveSibling("opt"));
        Path link = Files.createSymbolicLink(folder.resolve("tools/rf"), Path.of("../opt/bin/ringfort"));

        assertThat(output(start(link))).endsWith("-jar", installed + "/lib/ringfort-server.jar");
    }

    private Process start(Path script, String... arguments) throws IOException {
        var builder = new ProcessBuilder(Stream.concat(Stream.of(script.toString()), Stream.of(arguments))
                .toList());
        builder.environment().put("JAVA_HOME", folder.resolve("jdk").toString());
        builder.environment().put("PATH", folder.resolve("tools") + ":" + System.getenv("PATH"));
        builder.environment().put("RINGFORT_JAVA_OPTS", "-Dmine=1");
        return builder.start();
    }

    private static List<String> output(Process process) throws Exception {
        List<String> lines = process.inputReader(UTF_8).lines().toList();
        String errors = new String(process.getErrorStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(errors).isZero();
        return lines;
    }

    private static Path program(Path path, String text) throws IOException {
        Files.createDirectories(path.getParent());
        return Files.setPosixFilePermissions(
                Files.writeString(path, text), PosixFilePermissions.fromString("rwx------"));
    }
}
